#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "device/device.hpp"

namespace gpufilters {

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

/// One user's share of a device: queues that let uploads, kernels and downloads run at once, and the
/// account of what they cost. Thread-safe.
class Engine {
 public:
  explicit Engine(std::shared_ptr<Device> device);

  [[nodiscard]] Device& device() const { return *device_; }
  /// Where kernels run.
  [[nodiscard]] Queue& queue() const { return *kernels_.queue; }

  std::shared_ptr<Buffer> allocate(std::size_t size);
  /// Pinned if the device has its own memory and the system can pin that much; otherwise ordinary.
  std::shared_ptr<HostBuffer> allocate_host(std::size_t size);
  [[nodiscard]] bool pinned_memory_ran_out() const { return pinned_memory_ran_out_; }

  /// Each of these starts once all of `after` have finished, and returns the event of its own end.
  EventPtr upload(const Buffer& target, const std::byte* source, std::size_t size,
                  const std::vector<EventPtr>& after);
  EventPtr download(std::byte* target, const Buffer& source, std::size_t size,
                    const std::vector<EventPtr>& after);
  /// `launches` submits to queue().
  EventPtr compute(const std::function<void()>& launches, const std::vector<EventPtr>& after);

  void set_profiling(bool profiling) { profiling_ = profiling; }
  /// Waits for the work that is being timed.
  Usage usage();
  /// Waits until nothing runs any more, whether or not the device has failed.
  void quiesce() noexcept;

 private:
  /// A queue with the time spent in it.
  struct Lane {
    explicit Lane(Device& device) : queue(device.create_queue()) {}
    EventPtr submit(const std::function<void()>& commands, const std::vector<EventPtr>& after, bool timed);
    std::uint64_t total_time();
    void add_oldest_interval();

    std::unique_ptr<Queue> queue;
    std::mutex mutex;
    std::deque<std::pair<EventPtr, EventPtr>> intervals;
    std::chrono::nanoseconds time{};
    std::atomic<std::uint64_t> transfers = 0;
    std::atomic<std::uint64_t> bytes = 0;
  };
  class Gauge;

  void count_transfer(Lane& lane, std::size_t size) const;

  std::shared_ptr<Device> device_;
  Lane uploads_;
  Lane kernels_;
  Lane downloads_;
  std::shared_ptr<Gauge> device_memory_;
  std::shared_ptr<Gauge> pinned_memory_;
  std::atomic<bool> profiling_ = false;
  std::atomic<bool> pinned_memory_ran_out_ = false;
};

}  // namespace gpufilters
