#include "device/engine.hpp"

#include <algorithm>

#include "device/commons.hpp"
#include "device/driver_guard.hpp"
#include "device/host_pages.hpp"

namespace gpufilters {
namespace {

class OrdinaryMemory final : public HostBuffer {
 public:
  explicit OrdinaryMemory(std::size_t size) : pages_(require_pages(size)) {}

  [[nodiscard]] std::byte* data() const override { return pages_.get(); }

 private:
  os::Pages pages_;
};

}  // namespace

/// The bytes that are allocated now, and their peak.
class Engine::Gauge : public std::enable_shared_from_this<Gauge> {
 public:
  template <typename T>
  std::shared_ptr<T> track(std::unique_ptr<T> allocation, std::size_t size) {
    add(static_cast<std::int64_t>(size));
    return {allocation.release(), [gauge = shared_from_this(), size](const T* released) {
              delete released;
              gauge->add(-static_cast<std::int64_t>(size));
            }};
  }

  [[nodiscard]] std::uint64_t peak() const { return peak_; }

 private:
  void add(std::int64_t bytes) {
    const std::scoped_lock lock(mutex_);
    current_ += bytes;
    peak_ = std::max<std::int64_t>(peak_, current_);
  }

  std::mutex mutex_;
  std::int64_t current_ = 0;
  std::atomic<std::int64_t> peak_ = 0;
};

void Engine::Lane::add_finished_intervals() {
  while (!intervals.empty() && intervals.front().second->finished()) {
    const auto [start, end] = std::move(intervals.front());
    intervals.pop_front();
    time += end->since(*start);
  }
}

std::uint64_t Engine::Lane::total_time() {
  std::unique_lock lock(mutex);
  try {
    refuse_after_fork();
    if (const EventPtr last = intervals.empty() ? nullptr : intervals.back().second) {
      lock.unlock();  // The stream does not wait behind a reader.
      last->wait();
      lock.lock();
    }
    add_finished_intervals();
  } catch (const DeviceError&) {
    if (!lock) lock.lock();
    intervals.clear();  // Failed work has no time, and whoever waits for its result reports it.
  }
  return time.count();
}

Engine::Engine(std::shared_ptr<Device> device, Timing timing)
    : device_(std::move(device)),
      device_memory_(std::make_shared<Gauge>()),
      pinned_memory_(std::make_shared<Gauge>()) {
  kernels_.timeline = std::make_shared<Timeline>(device_->create_queue(timing));
  kernels_.is_timed = timing == Timing::On;
}

void Engine::share_queue_of_this_thread() {
  if (profiling_ || (sharing_thread_ == std::this_thread::get_id() && !kernels_.is_timed)) return;
  std::shared_ptr<Timeline> shared = device_->commons().timeline_of_this_thread(*device_);
  const std::scoped_lock lock(kernels_.mutex);
  kernels_.timeline = std::move(shared);
  kernels_.is_timed = false;
  sharing_thread_ = std::this_thread::get_id();
}

std::shared_ptr<Timeline> Engine::unhurried_timeline() {
  refuse_after_fork();
  const std::scoped_lock lock(kernels_.mutex);
  return kernels_.timeline->is_unhurried() ? kernels_.timeline : nullptr;
}

Moment Engine::submit(Lane& lane, Moments after, const std::function<void(Queue&)>& commands,
                      std::shared_ptr<Timeline> instead) {
  refuse_after_fork();
  const std::scoped_lock lock(lane.mutex);
  const bool timed = profiling_;
  if (timed) instead = nullptr;
  if (!instead && (!lane.timeline || (timed && !lane.is_timed))) {
    lane.timeline = std::make_shared<Timeline>(device_->create_queue(timed ? Timing::On : Timing::Off));
    lane.is_timed = timed;
  }
  lane.add_finished_intervals();
  after.push_back(lane.latest);  // It may be in another timeline.
  Timeline& timeline = instead ? *instead : *lane.timeline;
  Queue& queue = timeline.queue();
  return lane.latest = timeline.submit(after, [&] {
    if (!timed) return commands(queue);
    EventPtr start = queue.record(Timing::On);
    commands(queue);
    lane.intervals.emplace_back(std::move(start), queue.record(Timing::On));
  });
}

std::shared_ptr<Buffer> Engine::allocate(std::size_t size) {
  return device_memory_->track(device_->allocate(in_whole_words(size)), size);
}

std::shared_ptr<Buffer> Engine::allocate_shared(std::size_t size) {
  return device_memory_->track(device_->allocate_shared(in_whole_words(size)), size);
}

std::shared_ptr<Image> Engine::create_image(const ImageFormat& format) {
  std::unique_ptr<Image> image = device_->create_image(format);
  if (!image) return nullptr;
  const std::size_t size = image->stride() * format.height;
  return device_memory_->track(std::move(image), size);
}

std::shared_ptr<HostBuffer> Engine::allocate_host(std::size_t size) {
  if (device_->info().shape == Shape::Cpu) {
    return device_memory_->track<HostBuffer>(std::make_unique<OrdinaryMemory>(size), size);
  }
  try {
    return pinned_memory_->track(device_->allocate_pinned(size), size);
  } catch (const DeviceError&) {
    pinned_memory_ran_out_ = true;
    return std::make_shared<OrdinaryMemory>(size);
  }
}

Moment Engine::upload(const Buffer& target, const std::byte* source, std::size_t size, Moments after) {
  uploads_.count(size);
  return submit(
      uploads_, std::move(after), [&](Queue& queue) { queue.upload(target, source, size); },
      unhurried_timeline());
}

Moment Engine::download(std::byte* target, const Buffer& source, std::size_t size, Moments after) {
  downloads_.count(size);
  return submit(
      downloads_, std::move(after), [&](Queue& queue) { queue.download(target, source, size); },
      unhurried_timeline());
}

Moment Engine::lend(HostAccess access, const std::function<void(Queue&)>& commands, Moments after) {
  return submit(access == HostAccess::Write ? uploads_ : downloads_, std::move(after), commands);
}

Moment Engine::compute(const std::function<void()>& launches, Moments after) {
  return submit(kernels_, std::move(after), [&](Queue&) { launches(); });
}

/// Waking from a sleep costs about as much as moving a frame, so a stream that runs flat out first polls. A
/// live one, whose frames are far apart, has that time to spare.
void Engine::await_frame(const Moments& work) {
  using namespace std::chrono_literals;
  using Clock = std::chrono::steady_clock;
  if (std::ranges::all_of(work, &Moment::is_known_past)) return;
  const Clock::time_point start = Clock::now();
  if (device_->info().type != DeviceType::Cpu && !unhurried_timeline()) {
    while (!work.front().has_passed() && Clock::now() < start + 750us) std::this_thread::yield();
  }
  for (const Moment& moment : work) moment.wait();
}

Usage Engine::usage() {
  return {.uploads = uploads_.transfers,
          .downloads = downloads_.transfers,
          .bytes_uploaded = uploads_.bytes,
          .bytes_downloaded = downloads_.bytes,
          .device_memory = device_memory_->peak(),
          .pinned_memory = pinned_memory_->peak(),
          .kernel_time = kernels_.total_time(),
          .upload_time = uploads_.total_time(),
          .download_time = downloads_.total_time()};
}

void Engine::quiesce() noexcept {
  for (Lane* lane : {&uploads_, &kernels_, &downloads_}) {
    std::unique_lock lock(lane->mutex);
    const Moment latest = lane->latest;
    const std::shared_ptr<Timeline> timeline = lane->timeline;
    lock.unlock();
    latest.outlast();
    if (timeline) timeline->drain();
  }
}

}  // namespace gpufilters
