#include "device/engine.hpp"

#include <algorithm>

#include "os/pages.hpp"

namespace gpufilters {
namespace {

class OrdinaryMemory final : public HostBuffer {
 public:
  explicit OrdinaryMemory(std::size_t size) : pages_(os::allocate_pages(size)) {
    if (pages_) return;
    throw DeviceError("Out of host memory: " + std::to_string(size) +
                      " bytes could not be allocated. Use smaller frames or fewer streams.");
  }

  [[nodiscard]] std::byte* data() const override { return pages_.get(); }

 private:
  os::Pages pages_;  ///< Integrated GPUs share only whole pages without a copy.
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

EventPtr Engine::Lane::submit(const std::function<void()>& commands, const std::vector<EventPtr>& after,
                              bool timed) {
  const std::scoped_lock lock(mutex);
  for (const EventPtr& event : after) {
    if (event) queue->wait_for(*event);
  }
  while (!intervals.empty() && intervals.front().second->finished()) add_oldest_interval();
  EventPtr start = timed ? queue->record(Timing::On) : nullptr;
  try {
    commands();
    EventPtr end = queue->record(timed ? Timing::On : Timing::Off);
    if (timed) intervals.emplace_back(std::move(start), end);
    return end;
  } catch (...) {
    queue->drain();  // No event guards what did get submitted.
    throw;
  }
}

void Engine::Lane::add_oldest_interval() {
  const auto [start, end] = std::move(intervals.front());
  intervals.pop_front();
  end->wait();
  time += end->since(*start);
}

std::uint64_t Engine::Lane::total_time() {
  const std::scoped_lock lock(mutex);
  try {
    while (!intervals.empty()) add_oldest_interval();
  } catch (const DeviceError&) {
    intervals.clear();  // Failed work has no time, and whoever waits for its result reports it.
  }
  return time.count();
}

Engine::Engine(std::shared_ptr<Device> device)
    : device_(std::move(device)),
      uploads_(*device_),
      kernels_(*device_),
      downloads_(*device_),
      device_memory_(std::make_shared<Gauge>()),
      pinned_memory_(std::make_shared<Gauge>()) {}

std::shared_ptr<Buffer> Engine::allocate(std::size_t size) {
  return device_memory_->track(device_->allocate(size), size);
}

std::shared_ptr<HostBuffer> Engine::allocate_host(std::size_t size) {
  if (device_->info().shares_host_memory) {
    return device_memory_->track<HostBuffer>(std::make_unique<OrdinaryMemory>(size), size);
  }
  try {
    return pinned_memory_->track(device_->allocate_pinned(size), size);
  } catch (const DeviceError&) {
    pinned_memory_ran_out_ = true;
    return std::make_shared<OrdinaryMemory>(size);
  }
}

void Engine::count_transfer(Lane& lane, std::size_t size) const {
  if (device_->info().shares_host_memory) return;
  ++lane.transfers;
  lane.bytes += size;
}

EventPtr Engine::upload(const Buffer& target, const std::byte* source, std::size_t size,
                        const std::vector<EventPtr>& after) {
  count_transfer(uploads_, size);
  return uploads_.submit([&] { uploads_.queue->upload(target, source, size); }, after, profiling_);
}

EventPtr Engine::download(std::byte* target, const Buffer& source, std::size_t size,
                          const std::vector<EventPtr>& after) {
  count_transfer(downloads_, size);
  return downloads_.submit([&] { downloads_.queue->download(target, source, size); }, after, profiling_);
}

EventPtr Engine::compute(const std::function<void()>& launches, const std::vector<EventPtr>& after) {
  return kernels_.submit(launches, after, profiling_);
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
  for (Lane* lane : {&uploads_, &kernels_, &downloads_}) lane->queue->drain();
}

}  // namespace gpufilters
