#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "device/family_kernels.hpp"
#include "device/stock.hpp"
#include "device/timeline.hpp"

namespace gpufilters {

/// Kernels may read all of a word that holds a sample, so a frame's buffer has this many bytes.
constexpr std::size_t in_whole_words(std::size_t bytes) { return (bytes + 3) / 4 * 4; }

/// What an engine has cost so far. Memory is the peak; times are in nanoseconds, and only when profiled.
struct Usage {
  std::uint64_t uploads = 0;
  std::uint64_t downloads = 0;
  std::uint64_t bytes_uploaded = 0;
  std::uint64_t bytes_downloaded = 0;
  std::uint64_t device_memory = 0;
  std::uint64_t pinned_memory = 0;
  std::uint64_t kernel_time = 0;
  std::uint64_t upload_time = 0;
  std::uint64_t download_time = 0;
};

/// One user's share of a device: queues that let uploads, kernels and downloads run at once, each made when
/// it is first needed, and the account of what they cost. One thread at a time computes; all else is
/// thread-safe.
class Engine {
  struct Lane;

 public:
  /// A Batch that follows the engine's earlier ones of its kind, and is timed while the engine profiles.
  class Work {
   public:
    [[nodiscard]] Queue& queue() const { return batch_.queue(); }
    Moment submit();

   private:
    friend class Engine;
    Work(Lane& lane, std::shared_ptr<Timeline> timeline, const Moments& after, bool is_timed);

    Lane& lane_;
    Batch batch_;
    EventPtr start_;
  };

  /// `timing` is for a caller that records events in queue() itself.
  explicit Engine(std::shared_ptr<Device> device, Timing timing = Timing::Off);
  ~Engine() { expect_new_sizes(false); }

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const std::shared_ptr<Device>& shared_device() const { return device_; }
  [[nodiscard]] FamilyKernels& family_kernels() { return family_kernels_; }
  /// Where kernels run. Once it is shared, it is only for the thread that has Work open.
  [[nodiscard]] Queue& queue() const { return kernels_.timeline->queue(); }
  /// From now on, kernels go to the queue that this thread's other engines use, or if they are profiled, to
  /// one of their own.
  void choose_queue();

  /// While this is on, memory that is let go is kept for the sizes to come.
  void expect_new_sizes(bool expects);
  /// No work may be using what these four give when it is let go.
  std::shared_ptr<Buffer> allocate(std::size_t size);
  std::shared_ptr<Buffer> allocate_shared(std::size_t size);
  /// Null if the device has no such image.
  std::shared_ptr<Image> create_image(const ImageFormat& format);
  /// Pinned, unless the device is the processor itself or the system cannot pin that much.
  std::shared_ptr<HostBuffer> allocate_host(std::size_t size);
  [[nodiscard]] bool pinned_memory_ran_out() const { return pinned_memory_ran_out_; }

  /// Each of these starts once all of `after` have passed, and returns its own end.
  Moment upload(const Buffer& target, const std::byte* source, std::size_t size, Moments after);
  Moment download(std::byte* target, const Buffer& source, std::size_t size, Moments after);
  Moment clear(const Buffer& target, std::size_t size, Moments after = {});

  /// For launches in queue(). A thread has one Work open at a time.
  Work begin_kernels(Moments after = {}) { return begin(kernels_, std::move(after)); }
  /// For the maps that take a shared buffer to the host, which count as no transfer.
  Work begin_maps(HostAccess access, Moments after) {
    return begin(access == HostAccess::Write ? uploads_ : downloads_, std::move(after));
  }
  /// Submits a few launches as Work of their own.
  Moment compute(const std::function<void()>& launches, Moments after = {});

  /// Blocks until a frame is ready for the host. Throws if its work failed.
  void await_frame(const Moments& work);

  /// For a frame that the host has copied into a shared buffer.
  void count_upload(std::size_t size) { uploads_.count(size); }

  void set_profiling(bool profiling) { profiling_ = profiling; }
  /// Waits for the work that is being timed.
  Usage usage();
  /// Waits until nothing runs any more, whether or not the device has failed.
  void quiesce() noexcept;

 private:
  /// One kind of work: where it goes, and what it has cost.
  struct Lane {
    void count(std::size_t size) {
      ++transfers;
      bytes += size;
    }
    /// Hold the mutex for these two.
    void make_timeline(Device& device, bool timed);
    void add_finished_intervals();
    std::uint64_t total_time();

    std::mutex mutex;  ///< It is never held while a timeline's is taken.
    std::shared_ptr<Timeline> timeline;
    bool is_timed = false;
    Moment latest;
    std::deque<std::pair<EventPtr, EventPtr>> intervals;
    std::chrono::nanoseconds time{};
    std::atomic<std::uint64_t> transfers = 0;
    std::atomic<std::uint64_t> bytes = 0;
  };

  /// `instead` stands in for the lane's own timeline, unless it is null.
  Work begin(Lane& lane, Moments after, std::shared_ptr<Timeline> instead = nullptr);
  /// The kernels' timeline while that is unhurried: transfers there need no events.
  std::shared_ptr<Timeline> unhurried_timeline();

  std::shared_ptr<Device> device_;
  FamilyKernels family_kernels_{*device_};
  Lane uploads_;
  Lane kernels_;
  Lane downloads_;
  std::thread::id sharing_thread_;  ///< Whose queue the kernels go to, if anyone's.
  std::shared_ptr<Stock> device_memory_ = std::make_shared<Stock>();
  std::shared_ptr<Stock> pinned_memory_ = std::make_shared<Stock>();
  std::atomic<bool> profiling_ = false;
  std::atomic<bool> pinned_memory_ran_out_ = false;
};

}  // namespace gpufilters
