#include "device/mirrored_buffer.hpp"

#include <thread>

namespace gpufilters {
namespace {

void wait_for_all(const std::vector<EventPtr>& events) {
  for (const EventPtr& event : events) {
    if (event) event->wait();
  }
}

/// Waking from a sleep costs about as much as moving a frame, so a reader first polls for a moment.
void poll_briefly(const Event& event) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(750);
  while (!event.finished() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
}

void outlast(const std::vector<EventPtr>& events) noexcept {
  for (const EventPtr& event : events) {
    try {
      if (event) event->wait();
    } catch (const DeviceError&) {
      continue;  // Failed work has ended too.
    }
  }
}

}  // namespace

MirroredBuffer::MirroredBuffer(std::shared_ptr<Engine> owner, std::size_t size)
    : owner_(std::move(owner)), size_(size) {}

MirroredBuffer::~MirroredBuffer() { outlast(all_work()); }

std::byte* MirroredBuffer::host_side() {
  if (!host_) host_ = owner_->allocate_host(size_);
  return host_->data();
}

const Buffer& MirroredBuffer::device_side() {
  if (!device_) {
    device_ = device().info().shares_host_memory ? owner_->device().wrap_host_memory(host_side(), size_)
                                                 : owner_->allocate(size_);
  }
  return *device_;
}

std::vector<EventPtr> MirroredBuffer::all_work() const {
  std::vector<EventPtr> events = reads_;
  events.insert(events.end(), {uploaded_, written_, downloaded_});
  return events;
}

void MirroredBuffer::download_if_stale() {
  if (current_ != Current::Device) return;
  downloaded_ = writer_->download(host_side(), *device_, size_, {written_});
  current_ = Current::Both;
}

const std::byte* MirroredBuffer::read_on_host() {
  std::unique_lock lock(mutex_);
  download_if_stale();
  const std::byte* data = host_side();
  const std::vector<EventPtr> pending = {downloaded_, written_};
  lock.unlock();  // Other readers, on either side, need not wait behind this one.
  if (pending.front() && device().info().type != DeviceType::Cpu) poll_briefly(*pending.front());
  wait_for_all(pending);
  return data;
}

std::byte* MirroredBuffer::write_on_host() {
  const std::scoped_lock lock(mutex_);
  download_if_stale();
  // Kernels that read a separate device side do not mind; the next upload waits for them.
  wait_for_all(device().info().shares_host_memory ? all_work()
                                                  : std::vector{downloaded_, written_, uploaded_});
  uploaded_ = written_ = downloaded_ = nullptr;
  current_ = Current::Host;
  return host_side();
}

std::byte* MirroredBuffer::salvage_on_host(const std::function<void(std::byte*)>& repaint) {
  const std::scoped_lock lock(mutex_);
  if (writer_) writer_->quiesce();
  outlast(all_work());
  uploaded_ = written_ = downloaded_ = nullptr;
  reads_.clear();
  repaint(host_side());
  current_ = Current::Host;
  return host_side();
}

const Buffer& MirroredBuffer::begin_read(Engine& engine, std::vector<EventPtr>& after) {
  const std::scoped_lock lock(mutex_);
  const Buffer& buffer = device_side();
  if (current_ == Current::Host) {
    uploaded_ = engine.upload(buffer, host_side(), size_, reads_);
    reads_.clear();
    current_ = Current::Both;
  }
  after.push_back(written_ ? written_ : uploaded_);
  return buffer;
}

const Buffer& MirroredBuffer::begin_write(std::vector<EventPtr>& after) {
  const std::scoped_lock lock(mutex_);
  for (EventPtr& event : all_work()) {
    if (event && !event->finished()) after.push_back(std::move(event));
  }
  return device_side();
}

void MirroredBuffer::end_read(EventPtr done) {
  const std::scoped_lock lock(mutex_);
  reads_.push_back(std::move(done));
  // A still that is read again and again must not collect events for ever.
  if (reads_.size() > 1 && reads_.front()->finished()) reads_.erase(reads_.begin());
}

void MirroredBuffer::end_write(std::shared_ptr<Engine> writer, EventPtr done) {
  const std::scoped_lock lock(mutex_);
  writer_ = std::move(writer);
  written_ = std::move(done);
  uploaded_ = downloaded_ = nullptr;
  reads_.clear();
  current_ = Current::Device;
}

EventPtr MirroredBuffer::start_download() {
  const std::scoped_lock lock(mutex_);
  download_if_stale();
  return downloaded_;
}

void MirroredBuffer::discard() {
  const std::scoped_lock lock(mutex_);
  current_ = Current::Neither;
}

}  // namespace gpufilters
