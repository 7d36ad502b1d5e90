#pragma once

#include <memory>
#include <mutex>

#include "device/engine.hpp"

namespace gpufilters {

/// Bytes with a host side and a device side. It knows which side is current, moves the bytes only when the
/// other one is asked for, and allocates each side on first use. On a device that shares host memory the
/// two sides are one allocation, which is mapped while the host has it. Thread-safe; as with any memory, a
/// writer must be its only user.
class MirroredBuffer {
 public:
  MirroredBuffer(std::shared_ptr<Engine> owner, std::size_t size);
  MirroredBuffer(const MirroredBuffer&) = delete;
  MirroredBuffer& operator=(const MirroredBuffer&) = delete;
  /// Waits for the work that uses it.
  ~MirroredBuffer();

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Device& device() const { return owner_->device(); }
  /// It pays for the transfers that no element asks for.
  [[nodiscard]] const std::shared_ptr<Engine>& owner() const { return owner_; }

  /// Allocate a side now, so that asking for it later cannot fail for want of memory.
  void reserve_host();
  void reserve_device();
  /// Block until the host side is current. They throw if the work that made the contents failed.
  const std::byte* read_on_host();
  std::byte* write_on_host();
  /// Once for each write_on_host. Its pointer is invalid from then on.
  void end_host_write();
  /// Declares the contents unwanted, and begins what write_on_host would otherwise have to wait for.
  void expect_host_write() noexcept;
  /// After a failure, has `repaint` replace the whole host side, and makes that current.
  std::byte* salvage_on_host(const std::function<void(std::byte*)>& repaint);

  /// The device side, for kernels that start after the moments added to `after`. Uploads through `engine`
  /// if need be. Once the kernels are submitted, report their end with the matching call below.
  const Buffer& begin_read(Engine& engine, Moments& after);
  const Buffer& begin_write(Engine& engine, Moments& after);
  void end_read(Moment done);
  /// In place of end_read, for a borrower who may have gone on to any queue of the context.
  void end_read_in_unknown_queues();
  /// Whether the next writer would have to wait on the host for all users of the device, because of that.
  [[nodiscard]] bool may_have_borrowers() const;
  /// `writer` pays for the download.
  void end_write(std::shared_ptr<Engine> writer, Moment done);

  /// Whether the bytes that kernels leave alone are still as they were when this was last called with true.
  /// A writer that may change any byte calls it with false; the host's do so by themselves.
  bool exchange_padding_kept(bool kept) { return padding_kept_.exchange(kept); }

  /// Begins what read_on_host would otherwise have to wait for, after a write. Returns its end.
  Moment start_download();
  /// Declares the contents unwanted, so that nothing is moved to keep them.
  void discard();

 private:
  enum class Current { Neither, Host, Device, Both };

  std::byte* host_side();
  const Buffer& device_side();
  void await_borrowers() const;
  void bring_to_host(HostAccess access);
  void unmap_for_kernels(Engine& engine);
  [[nodiscard]] Moments all_work() const;

  std::shared_ptr<Engine> owner_;
  std::size_t size_;

  std::atomic<bool> padding_kept_ = false;
  std::atomic<std::uint64_t> borrowers_ = 0;  ///< A mark of Commons.
  std::mutex mutex_;
  std::shared_ptr<HostBuffer> host_;
  std::shared_ptr<Buffer> device_;
  std::shared_ptr<Buffer> shared_;  ///< In place of those two, while `is_shared_`.
  bool is_shared_;
  std::byte* mapped_ = nullptr;
  HostAccess mapped_for_ = HostAccess::Read;
  int host_writers_ = 0;
  Current current_ = Current::Neither;
  std::shared_ptr<Engine> writer_;
  Moment uploaded_;  ///< Or unmapped.
  Moment written_;
  Moment downloaded_;  ///< Or mapped.
  Moments reads_;
};

}  // namespace gpufilters
