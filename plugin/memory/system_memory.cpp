// Frames under plain video caps: those of our own allocator, and anyone's that can be mapped.
#include <cstring>

#include "memory/allocator.hpp"
#include "memory/host_frame.hpp"
#include "memory/kind.hpp"
#include "memory/pool.hpp"

namespace gpufilters {
namespace {

/// A foreign frame that a CPU device reads where it lies.
struct HostLoan {
  HostLoan(GstBuffer* buffer, const VideoFormat& format, const FrameInfo& frame)
      : host(buffer, format, frame) {}

  HostFrame host;
  std::shared_ptr<const Buffer> memory;
};

class SystemGate final : public Gate {
 public:
  explicit SystemGate(GstAllocator* allocator) : allocator_(allocator), engine_(engine_of(allocator)) {}

  Ref<GstBufferPool> input_pool() override { return make_frame_pool(allocator_); }

  std::optional<Lease> acquire(GstBuffer* buffer, const VideoFormat& format, Access access) override {
    MirroredBuffer* storage = storage_of(buffer);
    if (access == Access::Write) return Lease::to_write(engine_, *storage, format.frame);

    const FrameInfo frame = format.frame_in(buffer);
    const bool is_ours =
        storage != nullptr && &storage->device() == &engine_->device() && is_addressable(frame);
    if (access != Access::Change)
      return is_ours ? Lease::to_read(engine_, *storage, frame) : read_foreign(buffer, format, frame, access);

    // What comes out must be as good as a new frame: whole, in the default layout, with no padding to clear.
    if (!is_ours || !is_sole_owner(buffer) || frame != format.frame || format.is_part_of(buffer) ||
        has_padding(*storage, frame))
      return std::nullopt;
    Moments upload;  // A writer waits for it anyway.
    storage->begin_read(*engine_, upload);
    return Lease::to_write(engine_, *storage, frame);
  }

 private:
  Lease read_foreign(GstBuffer* buffer, const VideoFormat& format, const FrameInfo& frame, Access access) {
    auto loan = std::make_shared<HostLoan>(buffer, format, frame);
    const HostFrame& host = loan->host;
    const std::size_t size = in_whole_words(host.frame().end());
    if (access == Access::Read && host.lies_within(size) && is_addressable(host.frame()) &&
        reinterpret_cast<std::uintptr_t>(host.base()) % 4 == 0) {
      loan->memory = engine_->device().borrow_host_memory(host.base(), size);
    }
    if (loan->memory) return {.frame = {*loan->memory, host.frame()}, .after = {}, .loan = loan};

    Ref<GstBuffer> copy = allocate_frame(allocator_, format, Filler::Host);
    MirroredBuffer& storage = *storage_of(copy.get());
    std::byte* target = storage.write_on_host();
    if (format.has_padding()) std::memset(target, 0, storage.size());
    host.copy_to(target, format.frame);
    storage.end_host_write();
    if (engine_->device().info().shares_host_memory) engine_->count_upload(storage.size());
    Lease lease = Lease::to_read(engine_, storage, format.frame);
    lease.copy = std::move(copy);
    return lease;
  }

  GstAllocator* allocator_;
  const std::shared_ptr<Engine>& engine_;
};

}  // namespace

const MemoryKind kSystemMemory{.feature = GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY,
                               .holds = [](const Format&) { return true; },
                               .may_go_with = [](Backend) { return true; },
                               .open = [](Opening&) -> GateMaker {
                                 return [](GstAllocator* allocator) {
                                   return std::make_unique<SystemGate>(allocator);
                                 };
                               }};

}  // namespace gpufilters
