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

Engine::Work::Work(Lane& lane, std::shared_ptr<Timeline> timeline, const Moments& after, bool is_timed)
    : lane_(lane),
      batch_(std::move(timeline), after),
      start_(is_timed ? queue().record(Timing::On) : nullptr) {}

Moment Engine::Work::submit() {
  EventPtr end = start_ ? queue().record(Timing::On) : nullptr;
  Moment done = batch_.submit();
  const std::scoped_lock lock(lane_.mutex);
  if (!done.is_implied_by(lane_.latest)) lane_.latest = done;  // Another thread may have come between.
  if (end) lane_.intervals.emplace_back(std::move(start_), std::move(end));
  return done;
}

void Engine::Lane::make_timeline(Device& device, bool timed) {
  timeline = std::make_shared<Timeline>(device.create_queue(timed ? Timing::On : Timing::Off));
  is_timed = timed;
}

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

Engine::Engine(std::shared_ptr<Device> device, Timing timing) : device_(std::move(device)) {
  kernels_.make_timeline(*device_, timing == Timing::On);
}

void Engine::choose_queue() {
  refuse_after_fork();
  const std::scoped_lock lock(kernels_.mutex);
  if (profiling_) {
    if (!kernels_.is_timed) kernels_.make_timeline(*device_, true);
  } else if (sharing_thread_ != std::this_thread::get_id() || kernels_.is_timed) {
    kernels_.timeline = device_->commons().timeline_of_this_thread(*device_);
    kernels_.is_timed = false;
    sharing_thread_ = std::this_thread::get_id();
  }
}

std::shared_ptr<Timeline> Engine::unhurried_timeline() {
  refuse_after_fork();
  std::unique_lock lock(kernels_.mutex);
  const std::shared_ptr<Timeline> timeline = kernels_.timeline;
  lock.unlock();
  return timeline->is_unhurried() ? timeline : nullptr;
}

Engine::Work Engine::begin(Lane& lane, Moments after, std::shared_ptr<Timeline> instead) {
  refuse_after_fork();
  std::unique_lock lock(lane.mutex);
  // Only choose_queue changes the kernels' timeline, since their thread reads it without a lock.
  const bool is_timed = profiling_ && (&lane != &kernels_ || lane.is_timed);
  if (is_timed || !instead) {
    if (!lane.timeline || (is_timed && !lane.is_timed)) lane.make_timeline(*device_, is_timed);
    instead = lane.timeline;
  }
  lane.add_finished_intervals();
  after.push_back(lane.latest);  // It may be in another timeline.
  lock.unlock();
  return {lane, std::move(instead), after, is_timed};
}

void Engine::expect_new_sizes(bool expects) {
  device_memory_->set_keeping(expects);
  pinned_memory_->set_keeping(expects);
}

std::shared_ptr<Buffer> Engine::allocate(std::size_t size) {
  return std::static_pointer_cast<Buffer>(
      device_memory_->take(Stock::Block::Device, in_whole_words(size),
                           [this](std::size_t bytes) { return device_->allocate(bytes); }));
}

std::shared_ptr<Buffer> Engine::allocate_shared(std::size_t size) {
  return std::static_pointer_cast<Buffer>(
      device_memory_->take(Stock::Block::Shared, in_whole_words(size),
                           [this](std::size_t bytes) { return device_->allocate_shared(bytes); }));
}

std::shared_ptr<Image> Engine::create_image(const ImageFormat& format) {
  std::unique_ptr<Image> image = device_->create_image(format);
  if (!image) return nullptr;
  const std::size_t size = image->stride() * format.height;
  return std::static_pointer_cast<Image>(device_memory_->count(std::move(image), size));
}

std::shared_ptr<HostBuffer> Engine::allocate_host(std::size_t size) {
  const auto ordinary = [](std::size_t bytes) { return std::make_unique<OrdinaryMemory>(bytes); };
  if (device_->info().shape == Shape::Cpu)
    return std::static_pointer_cast<HostBuffer>(device_memory_->take(Stock::Block::Host, size, ordinary));
  try {
    return std::static_pointer_cast<HostBuffer>(pinned_memory_->take(
        Stock::Block::Host, size, [this](std::size_t bytes) { return device_->allocate_pinned(bytes); }));
  } catch (const DeviceError&) {
    pinned_memory_ran_out_ = true;
    return ordinary(size);
  }
}

Moment Engine::upload(const Buffer& target, const std::byte* source, std::size_t size, Moments after) {
  uploads_.count(size);
  Work work = begin(uploads_, std::move(after), unhurried_timeline());
  work.queue().upload(target, source, size);
  return work.submit();
}

Moment Engine::download(std::byte* target, const Buffer& source, std::size_t size, Moments after) {
  downloads_.count(size);
  Work work = begin(downloads_, std::move(after), unhurried_timeline());
  work.queue().download(target, source, size);
  return work.submit();
}

Moment Engine::clear(const Buffer& target, std::size_t size, Moments after) {
  Work work = begin_kernels(std::move(after));
  work.queue().clear(target, size);
  return work.submit();
}

Moment Engine::compute(const std::function<void()>& launches, Moments after) {
  Work work = begin_kernels(std::move(after));
  launches();
  return work.submit();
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
