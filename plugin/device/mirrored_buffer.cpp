#include "device/mirrored_buffer.hpp"

#include <algorithm>
#include <thread>

#include "device/driver_guard.hpp"

namespace gpufilters {
namespace {

void wait_for_all(const Moments& moments) {
  for (const Moment& moment : moments) moment.wait();
}

/// Waking from a sleep costs about as much as moving a frame, so a reader first polls for a moment.
void poll_briefly(const Moment& moment) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(750);
  while (!moment.has_passed() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
}

void outlast(const Moments& moments) noexcept {
  for (const Moment& moment : moments) moment.outlast();
}

}  // namespace

MirroredBuffer::MirroredBuffer(std::shared_ptr<Engine> owner, std::size_t size)
    : owner_(std::move(owner)), size_(size) {}

MirroredBuffer::~MirroredBuffer() { outlast(all_work()); }

std::byte* MirroredBuffer::host_side() {
  if (!device().info().shares_host_memory) refuse_after_fork();  // A child does not inherit pinned pages.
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

Moments MirroredBuffer::all_work() const {
  Moments work = reads_;
  work.insert(work.end(), {uploaded_, written_, downloaded_});
  return work;
}

void MirroredBuffer::download_if_stale() {
  if (current_ != Current::Device) return;
  downloaded_ = writer_->download(host_side(), *device_, size_, {written_});
  current_ = Current::Both;
  downloaded_.mark();
}

void MirroredBuffer::reserve_host() {
  const std::scoped_lock lock(mutex_);
  host_side();
}

const std::byte* MirroredBuffer::read_on_host() {
  std::unique_lock lock(mutex_);
  download_if_stale();
  const std::byte* data = host_side();
  const Moments pending = {downloaded_, written_};
  lock.unlock();  // Other readers, on either side, need not wait behind this one.
  if (device().info().type != DeviceType::Cpu) poll_briefly(pending.front());
  wait_for_all(pending);
  return data;
}

std::byte* MirroredBuffer::write_on_host() {
  const std::scoped_lock lock(mutex_);
  download_if_stale();
  // Kernels that read a separate device side do not mind; the next upload waits for them.
  wait_for_all(device().info().shares_host_memory ? all_work()
                                                  : std::vector{downloaded_, written_, uploaded_});
  uploaded_ = written_ = downloaded_ = {};
  current_ = Current::Host;
  return host_side();
}

std::byte* MirroredBuffer::salvage_on_host(const std::function<void(std::byte*)>& repaint) {
  refuse_after_fork();
  const std::scoped_lock lock(mutex_);
  if (writer_) writer_->quiesce();
  outlast(all_work());
  uploaded_ = written_ = downloaded_ = {};
  reads_.clear();
  repaint(host_side());
  current_ = Current::Host;
  return host_side();
}

const Buffer& MirroredBuffer::begin_read(Engine& engine, Moments& after) {
  const std::scoped_lock lock(mutex_);
  const Buffer& buffer = device_side();
  if (current_ == Current::Host) {
    uploaded_ = engine.upload(buffer, host_side(), size_, reads_);
    reads_.clear();
    current_ = Current::Both;
  }
  after.insert(after.end(), {written_, uploaded_});
  return buffer;
}

const Buffer& MirroredBuffer::begin_write(Moments& after) {
  const std::scoped_lock lock(mutex_);
  std::ranges::copy(all_work(), std::back_inserter(after));
  return device_side();
}

void MirroredBuffer::end_read(Moment done) {
  const std::scoped_lock lock(mutex_);
  // A still that is read again and again must not collect moments for ever.
  std::erase_if(reads_, [&](const Moment& earlier) { return earlier.is_implied_by(done); });
  reads_.push_back(std::move(done));
}

void MirroredBuffer::end_write(std::shared_ptr<Engine> writer, Moment done) {
  const std::scoped_lock lock(mutex_);
  writer_ = std::move(writer);
  written_ = std::move(done);
  uploaded_ = downloaded_ = {};
  reads_.clear();
  current_ = Current::Device;
}

Moment MirroredBuffer::start_download() {
  const std::scoped_lock lock(mutex_);
  download_if_stale();
  return downloaded_;
}

void MirroredBuffer::discard() {
  const std::scoped_lock lock(mutex_);
  current_ = Current::Neither;
}

}  // namespace gpufilters
