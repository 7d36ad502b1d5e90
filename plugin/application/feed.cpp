#include "application/feed.hpp"

#include <cstring>

#include "application/lending.hpp"
#include "device/cuda/backend.hpp"
#include "filters/common/gatherer.hpp"
#include "memory/allocator.hpp"
#include "memory/kind.hpp"
#include "memory/pipeline_context.hpp"
#include "memory/stripes.hpp"

namespace gpufilters {
namespace {

Ref<GstObject> allocator_after(GstPad* source) {
  return object_in(ask_for_context(source, kAllocatorContextType), "allocator");
}

class PoolFeed final : public Feed {
 public:
  PoolFeed(GstPad* source, Ref<GstObject> allocator) : source_(source), allocator_(std::move(allocator)) {}

  [[nodiscard]] const DeviceInfo& device() const override { return owner()->device().info(); }
  [[nodiscard]] bool is_current() const override { return allocator_after(source_) == allocator_; }

  Ref<GstBuffer> acquire(GstCaps* caps) override {
    return Ref<GstBuffer>(hand_over(new_frame(caps).release()));
  }

  Ref<GstBuffer> copy_from_host(GstCaps* caps, const std::byte* first, const ArraySteps& steps) override {
    Ref<GstBuffer> buffer = new_frame(caps);
    MirroredBuffer& storage = *storage_of(buffer.get());
    std::byte* target = storage.write_on_host();
    const FrameInfo& frame = format_.frame;
    if (format_.has_padding()) std::memset(target, 0, storage.size());
    run_in_stripes(storage.size(), [&](int stripe, int stripes) {
      copy_array(first, steps, target, frame, frame.height * stripe / stripes,
                 frame.height * (stripe + 1) / stripes);
    });
    storage.end_host_write();
    return buffer;
  }

  void* cuda_stream() override {
    Engine& engine = copier().engine;
    engine.choose_queue();
    return engine.queue().native();
  }

  Ref<GstBuffer> copy_from_device(GstCaps* caps, const std::byte* first, const ArraySteps& steps) override {
    Ref<GstBuffer> buffer = new_frame(caps);
    MirroredBuffer& storage = *storage_of(buffer.get());
    Copier& own = copier();
    const std::unique_ptr<Buffer> array =
        cuda::borrow_memory(own.engine.device(), const_cast<std::byte*>(first));
    Moments after;
    const Frame target{storage.begin_write(own.engine, after), format_.frame};
    own.copied = own.engine.compute([&] { own.gatherer.run(*array, 0, steps, target); }, std::move(after));
    own.copied.mark();
    storage.end_write(owner(), own.copied);
    return buffer;
  }

  void await_copy() override {
    if (copier_) copier_->engine.await_frame({copier_->copied});
  }

 private:
  /// The element's own engine is its streaming thread's.
  struct Copier {
    explicit Copier(const Engine& elements) : engine(elements.shared_device()) {}

    Engine engine;
    Gatherer gatherer{engine};
    Moment copied;
  };

  Ref<GstBuffer> new_frame(GstCaps* caps) {
    if (!caps_ || (caps != caps_.get() && !gst_caps_is_equal(caps, caps_.get()))) {
      caps_.reset();
      format_ = VideoFormat::of(caps);
      if (!format_.memory->is_system())
        throw StreamError(
            "The caps name a kind of memory. Give plain caps: the frames stay on the device anyway.");
      caps_ = share(caps);
    }
    return allocate_frame(GST_ALLOCATOR(allocator_.get()), format_, Filler::Device);
  }

  [[nodiscard]] const std::shared_ptr<Engine>& owner() const {
    return engine_of(GST_ALLOCATOR(allocator_.get()));
  }
  Copier& copier() { return copier_ ? *copier_ : copier_.emplace(*owner()); }

  GstPad* source_;
  Ref<GstObject> allocator_;
  Ref<GstCaps> caps_;
  VideoFormat format_;
  std::optional<Copier> copier_;
};

}  // namespace

std::unique_ptr<Feed> make_feed(GstPad* source) {
  Ref<GstObject> allocator = allocator_after(source);
  if (allocator) return std::make_unique<PoolFeed>(source, std::move(allocator));
  throw StreamError("No gpufilters element runs after the source. Link one, and start the pipeline first.");
}

}  // namespace gpufilters
