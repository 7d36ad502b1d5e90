// Frames under plain video caps: those of our own allocator, and anyone's that can be mapped.
#include <cstring>

#include "memory/allocator.hpp"
#include "memory/host_frame.hpp"
#include "memory/pipeline_context.hpp"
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

class SystemPort final : public Port {
 public:
  explicit SystemPort(Opening& opening)
      : engine_(opening.engine()),
        input_allocator_(make_frame_allocator(engine_, opening.on_failure)),
        output_allocator_(make_frame_allocator(engine_, opening.on_failure)) {}

  bool answer(GstQuery* query) const override {
    if (!asks_for_context(query, kAllocatorContextType)) return false;
    const Ref<GstContext> context(gst_context_new(kAllocatorContextType, FALSE));
    gst_structure_set(gst_context_writable_structure(context.get()), "allocator", GST_TYPE_ALLOCATOR,
                      input_allocator_.get(), nullptr);
    gst_query_set_context(query, context.get());
    return true;
  }

  void set_input(GstCaps* caps) override {
    // A pool hands out its oldest buffer, so the host fills one frame while the ones before it are uploaded.
    staging_.emplace(input_pool(), caps, kFramesInFlight);
  }

  Ref<GstBufferPool> input_pool() override { return make_frame_pool(input_allocator_.get(), Filler::Host); }

  Ref<GstBufferPool> output_pool(Ref<GstBufferPool> /*offered*/) override {
    return make_frame_pool(output_allocator_.get(), Filler::Device);
  }

  std::optional<Lease> acquire(GstBuffer* buffer, const VideoFormat& format, Access access,
                               Moments& after) override {
    MirroredBuffer* storage = storage_of(buffer);
    if (access == Access::Write) return write(*storage, format, after);

    const FrameInfo frame = format.frame_in(buffer);
    const bool is_ours =
        storage != nullptr && &storage->device() == &engine_->device() && is_addressable(frame);
    if (access == Access::Read)
      return is_ours ? read(*storage, frame, after) : read_foreign(buffer, format, frame, after);

    // What comes out must be as good as a new frame: in the default layout, with no padding to clear.
    if (!is_ours || !is_sole_owner(buffer) || frame != format.frame || format.has_padding())
      return std::nullopt;
    storage->begin_read(*engine_, after);
    return write(*storage, format, after);
  }

 private:
  Lease read(MirroredBuffer& storage, const FrameInfo& frame, Moments& after) {
    return {{storage.begin_read(*engine_, after), frame}, [&storage](const Moment& kernels, bool) {
              storage.end_read(kernels);
              return kernels;
            }};
  }

  Lease write(MirroredBuffer& storage, const VideoFormat& format, Moments& after) {
    const Buffer& memory = storage.begin_write(*engine_, after);
    const bool is_clear = storage.exchange_padding_kept(format.has_padding());
    if (format.has_padding() && !is_clear)
      after = {engine_->compute([&] { engine_->queue().clear(memory, storage.size()); }, after)};
    return {{memory, format.frame}, [this, &storage](const Moment& kernels, bool host_is_next) {
              storage.end_write(engine_, kernels);
              return host_is_next ? storage.start_download() : kernels;
            }};
  }

  Lease read_foreign(GstBuffer* buffer, const VideoFormat& format, const FrameInfo& frame, Moments& after) {
    auto loan = std::make_shared<HostLoan>(buffer, format, frame);
    const HostFrame& host = loan->host;
    const std::size_t size = in_whole_words(host.frame().end());
    if (host.lies_within(size) && is_addressable(host.frame()) &&
        reinterpret_cast<std::uintptr_t>(host.base()) % 4 == 0) {
      loan->memory = engine_->device().borrow_host_memory(host.base(), size);
    }
    if (loan->memory)
      return {{*loan->memory, host.frame()}, [](const Moment& kernels, bool) { return kernels; }, loan};

    Ref<GstBuffer> copy = staging_->acquire();
    MirroredBuffer& storage = *storage_of(copy.get());
    std::byte* target = storage.write_on_host();
    if (format.has_padding()) std::memset(target, 0, storage.size());
    host.copy_to(target, format.frame);
    storage.end_host_write();
    if (engine_->device().info().shares_host_memory) engine_->count_upload(storage.size());
    Lease lease = read(storage, format.frame, after);
    lease.copy = std::move(copy);
    return lease;
  }

  std::shared_ptr<Engine> engine_;
  Ref<GstAllocator> input_allocator_;
  Ref<GstAllocator> output_allocator_;
  std::optional<ActivePool> staging_;
};

}  // namespace

const MemoryKind kSystemMemory{
    .feature = GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY,
    .holds = [](const Format&) { return true; },
    .may_go_with = [](Backend) { return true; },
    .open = [](Opening& opening) -> std::unique_ptr<Port> { return std::make_unique<SystemPort>(opening); }};

}  // namespace gpufilters
