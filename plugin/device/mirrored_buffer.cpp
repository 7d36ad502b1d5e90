#include "device/mirrored_buffer.hpp"

#include <algorithm>

#include "device/commons.hpp"
#include "device/driver_guard.hpp"

namespace gpufilters {
namespace {

void wait_for_all(const Moments& moments) {
  for (const Moment& moment : moments) moment.wait();
}

void outlast(const Moments& moments) noexcept {
  for (const Moment& moment : moments) moment.outlast();
}

}  // namespace

MirroredBuffer::MirroredBuffer(std::shared_ptr<Engine> owner, std::size_t size)
    : owner_(std::move(owner)), size_(size), is_shared_(device().info().shares_host_memory) {}

MirroredBuffer::~MirroredBuffer() {
  outlast(all_work());
  try {
    await_borrowers();
    if (mapped_ == nullptr) return;
    Engine::Work work = owner_->begin_maps(mapped_for_, {});
    work.queue().unmap(*shared_, mapped_);
    work.submit().outlast();
  } catch (const std::exception&) {
    owner_->expect_new_sizes(false);  // The memory is not fit to be kept.
  }
}

std::byte* MirroredBuffer::host_side() {
  if (device().info().shape != Shape::Cpu)
    refuse_after_fork();  // A child inherits no page of a GPU's driver.
  if (is_shared_) return mapped_;
  if (!host_) host_ = owner_->allocate_host(size_);
  return host_->data();
}

const Buffer& MirroredBuffer::device_side() {
  std::shared_ptr<Buffer>& buffer = is_shared_ ? shared_ : device_;
  if (!buffer) buffer = is_shared_ ? owner_->allocate_shared(size_) : owner_->allocate(size_);
  return *buffer;
}

Moments MirroredBuffer::all_work() const {
  Moments work = reads_;
  work.insert(work.end(), {uploaded_, written_, downloaded_});
  return work;
}

void MirroredBuffer::bring_to_host(HostAccess access) {
  if (!is_shared_) {
    if (current_ != Current::Device) return;
    downloaded_ = writer_->download(host_side(), *device_, size_, {written_});
    current_ = Current::Both;
  } else {
    // A reader gets no mapping for writing that is over, since a kernel would end it under that reader.
    if (mapped_ != nullptr &&
        (mapped_for_ == access || (mapped_for_ == HostAccess::Write && host_writers_ > 0)))
      return;
    const Buffer& buffer = device_side();
    Engine::Work work = owner_->begin_maps(
        access, access == HostAccess::Write ? all_work() : Moments{uploaded_, written_, downloaded_});
    if (mapped_ != nullptr) work.queue().unmap(buffer, mapped_);
    mapped_ = nullptr;
    mapped_ = work.queue().map(buffer, size_, access);
    mapped_for_ = access;
    downloaded_ = work.submit();
  }
  downloaded_.mark();
}

void MirroredBuffer::unmap_for_kernels(Engine& engine) {
  Engine::Work work = engine.begin_kernels({downloaded_});
  work.queue().unmap(*shared_, mapped_);
  mapped_ = nullptr;
  uploaded_ = work.submit();
}

void MirroredBuffer::reserve_host() {
  const std::scoped_lock lock(mutex_);
  if (is_shared_) device_side();
  host_side();
}

void MirroredBuffer::reserve_device() {
  const std::scoped_lock lock(mutex_);
  device_side();
}

const std::byte* MirroredBuffer::read_on_host() {
  std::unique_lock lock(mutex_);
  bring_to_host(HostAccess::Read);
  const std::byte* data = host_side();
  const Moments pending = {downloaded_, written_};
  const std::shared_ptr<Engine> writer = writer_ ? writer_ : owner_;
  lock.unlock();  // Other readers, on either side, need not wait behind this one.
  writer->await_frame(pending);
  return data;
}

std::byte* MirroredBuffer::write_on_host() {
  await_borrowers();
  const std::scoped_lock lock(mutex_);
  bring_to_host(HostAccess::Write);
  // Kernels that read a separate device side do not mind; the next upload waits for them.
  wait_for_all({downloaded_, written_, uploaded_});
  uploaded_ = written_ = downloaded_ = {};
  std::byte* data = host_side();
  current_ = Current::Host;
  padding_kept_ = false;
  ++host_writers_;
  return data;
}

void MirroredBuffer::end_host_write() {
  const std::scoped_lock lock(mutex_);
  host_writers_ = std::max(host_writers_ - 1, 0);
}

void MirroredBuffer::expect_host_write() noexcept {
  const std::scoped_lock lock(mutex_);
  current_ = Current::Neither;
  try {
    if (shared_) bring_to_host(HostAccess::Write);
  } catch (const std::exception&) {
    return;  // write_on_host tries again, and reports it.
  }
}

std::byte* MirroredBuffer::salvage_on_host(const std::function<void(std::byte*)>& repaint) {
  refuse_after_fork();
  const std::scoped_lock lock(mutex_);
  if (writer_) writer_->quiesce();
  outlast(all_work());
  uploaded_ = written_ = downloaded_ = {};
  reads_.clear();
  is_shared_ = false;  // A failed device cannot be relied on to map.
  repaint(host_side());
  current_ = Current::Host;
  padding_kept_ = false;
  return host_side();
}

const Buffer& MirroredBuffer::begin_read(Engine& engine, Moments& after) {
  const std::scoped_lock lock(mutex_);
  const Buffer& buffer = device_side();
  if (is_shared_) {
    if (mapped_ != nullptr && mapped_for_ == HostAccess::Write) unmap_for_kernels(engine);
    after.push_back(downloaded_);  // It may be ending a mapping for writing.
  } else if (current_ == Current::Host) {
    uploaded_ = engine.upload(buffer, host_side(), size_, reads_);
    reads_.clear();
    current_ = Current::Both;
  }
  after.insert(after.end(), {written_, uploaded_});
  return buffer;
}

const Buffer& MirroredBuffer::begin_write(Engine& engine, Moments& after) {
  await_borrowers();
  const std::scoped_lock lock(mutex_);
  if (is_shared_ && mapped_ != nullptr) unmap_for_kernels(engine);
  std::ranges::copy(all_work(), std::back_inserter(after));
  return device_side();
}

void MirroredBuffer::end_read(Moment done) {
  const std::scoped_lock lock(mutex_);
  // A still that is read again and again must not collect moments for ever.
  std::erase_if(reads_, [&](const Moment& earlier) { return earlier.is_implied_by(done); });
  reads_.push_back(std::move(done));
}

void MirroredBuffer::end_read_in_unknown_queues() { borrowers_ = device().commons().mark_all_users(); }

bool MirroredBuffer::may_have_borrowers() const {
  return !device().commons().have_all_users_passed(borrowers_);
}

void MirroredBuffer::await_borrowers() const {
  device().commons().await_all_users(owner_->device(), borrowers_);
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
  bring_to_host(HostAccess::Read);
  return downloaded_;
}

void MirroredBuffer::discard() {
  const std::scoped_lock lock(mutex_);
  current_ = Current::Neither;
}

}  // namespace gpufilters
