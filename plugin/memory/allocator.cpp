#include "memory/allocator.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <utility>

#include "video/host_samples.hpp"

namespace gpufilters {
namespace {

class Recycler {
 public:
  Recycler(std::shared_ptr<Engine> engine, FailureHandler handler)
      : on_failure(std::move(handler)), engine_(std::move(engine)) {}

  std::unique_ptr<MirroredBuffer> take(std::size_t size, Filler filler) {
    Spares outgrown;  // They wait for their work, so they go after the lock.
    const std::scoped_lock lock(mutex_);
    if (std::exchange(size_, size) != size) outgrown.swap(spare_);
    if (spare_.size() < spares_wanted(filler)) return std::make_unique<MirroredBuffer>(engine_, size);
    std::unique_ptr<MirroredBuffer> storage = std::move(spare_.front());
    spare_.pop_front();
    storage->discard();
    return storage;
  }

  void give_back(std::unique_ptr<MirroredBuffer>& storage, Filler filler) {
    const std::scoped_lock lock(mutex_);
    if (storage->size() != size_ || is_stopped_) return;
    if (filler == Filler::Host) storage->expect_host_write();
    spare_.push_back(std::move(storage));
  }

  void stop() {
    Spares unwanted;
    const std::scoped_lock lock(mutex_);
    is_stopped_ = true;
    unwanted.swap(spare_);
  }

  [[nodiscard]] const std::shared_ptr<Engine>& engine() const { return engine_; }

  const FailureHandler on_failure;

 private:
  using Spares = std::deque<std::unique_ptr<MirroredBuffer>>;

  /// The oldest is taken only from among so many. The host then fills one frame while others are uploaded,
  /// and one wait for all users of the device frees many frames that were lent.
  [[nodiscard]] std::size_t spares_wanted(Filler filler) const {
    constexpr std::size_t kLentBytes = 128 << 20;
    if (!spare_.empty() && spare_.front()->may_have_borrowers())
      return std::clamp<std::size_t>(kLentBytes / size_, 4, 16);
    return filler == Filler::Host ? kFramesInFlight : 1;
  }

  std::shared_ptr<Engine> engine_;
  std::mutex mutex_;
  std::size_t size_ = 0;
  Spares spare_;
  bool is_stopped_ = false;
};

struct FrameAllocator {
  GstAllocator parent;
  Recycler* recycler;
};

/// A shared part of a memory has no storage; its parent has.
struct FrameMemory : GstMemory {
  std::unique_ptr<MirroredBuffer> storage;
  FrameInfo frame;
  Filler filler;
};

Recycler& recycler_of(GstAllocator* allocator) {
  return *reinterpret_cast<FrameAllocator*>(allocator)->recycler;
}

FrameMemory& whole(GstMemory* memory) {
  return *static_cast<FrameMemory*>(memory->parent != nullptr ? memory->parent : memory);
}

gpointer map_memory(GstMemory* memory, GstMapInfo* info, gsize /*size*/) {
  FrameMemory& frame = whole(memory);
  MirroredBuffer& storage = *frame.storage;
  try {
    return (info->flags & GST_MAP_WRITE) != 0 ? storage.write_on_host()
                                              : const_cast<std::byte*>(storage.read_on_host());
  } catch (const std::exception& error) {
    recycler_of(memory->allocator).on_failure(error);
  }
  try {
    return storage.salvage_on_host([&](std::byte* data) {
      std::memset(data, 0, storage.size());
      paint_black(data, frame.frame);
    });
  } catch (const std::exception&) {
    return nullptr;  // There is no host memory, or this is a forked process.
  }
}

void unmap_memory(GstMemory* memory, GstMapInfo* info) {
  if ((info->flags & GST_MAP_WRITE) != 0) whole(memory).storage->end_host_write();
}

/// Into ordinary memory: whoever copies a frame is about to write to it on the host, and pinning is slow.
GstMemory* copy_memory(GstMemory* memory, gssize offset, gssize size) {
  if (size < 0) size = std::max<gssize>(static_cast<gssize>(memory->size) - offset, 0);
  GstMapInfo reading{};
  reading.flags = GST_MAP_READ;
  const auto* data = static_cast<const std::byte*>(map_memory(memory, &reading, 0));
  if (data == nullptr) return nullptr;
  if (size == 0) return gst_allocator_alloc(nullptr, 0, nullptr);
  gpointer copy = g_try_malloc(size);
  if (copy == nullptr) return nullptr;
  std::memcpy(copy, data + memory->offset + offset, size);
  return gst_memory_new_wrapped(GstMemoryFlags{}, copy, size, 0, size, copy, g_free);
}

GstMemory* share_memory(GstMemory* memory, gssize offset, gssize size) {
  auto* part = new FrameMemory{};
  const auto flags =
      static_cast<GstMemoryFlags>(GST_MINI_OBJECT_FLAGS(memory) | GST_MINI_OBJECT_FLAG_LOCK_READONLY);
  gst_memory_init(part, flags, memory->allocator, &whole(memory), memory->maxsize, memory->align,
                  memory->offset + offset, size < 0 ? memory->size - offset : size);
  return part;
}

void free_memory(GstAllocator* allocator, GstMemory* memory) {
  const std::unique_ptr<FrameMemory> frame(static_cast<FrameMemory*>(memory));
  if (frame->storage) recycler_of(allocator).give_back(frame->storage, frame->filler);
}

void init_class(gpointer klass, gpointer /*data*/) {
  GST_ALLOCATOR_CLASS(klass)->free = free_memory;
  G_OBJECT_CLASS(klass)->finalize = [](GObject* object) {
    delete &recycler_of(GST_ALLOCATOR(object));
    G_OBJECT_CLASS(g_type_class_peek(GST_TYPE_ALLOCATOR))->finalize(object);
  };
}

void init_instance(GTypeInstance* instance, gpointer /*klass*/) {
  GstAllocator* allocator = GST_ALLOCATOR(instance);
  allocator->mem_type = "GpuFiltersMemory";
  allocator->mem_map_full = map_memory;
  allocator->mem_unmap_full = unmap_memory;
  allocator->mem_copy = copy_memory;
  allocator->mem_share = share_memory;
  GST_OBJECT_FLAG_SET(allocator, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
}

GType allocator_type() {
  static const GType type =
      g_type_register_static_simple(GST_TYPE_ALLOCATOR, "GstGpuFiltersAllocator", sizeof(GstAllocatorClass),
                                    init_class, sizeof(FrameAllocator), init_instance, GTypeFlags{});
  return type;
}

}  // namespace

Ref<GstAllocator> make_frame_allocator(std::shared_ptr<Engine> engine, FailureHandler on_failure) {
  auto* allocator = static_cast<FrameAllocator*>(g_object_ref_sink(g_object_new(allocator_type(), nullptr)));
  allocator->recycler = new Recycler(std::move(engine), std::move(on_failure));
  return Ref<GstAllocator>(&allocator->parent);
}

void stop_recycling(GstAllocator* allocator) { recycler_of(allocator).stop(); }

const std::shared_ptr<Engine>& engine_of(GstAllocator* allocator) { return recycler_of(allocator).engine(); }

Ref<GstBuffer> allocate_frame(GstAllocator* allocator, const VideoFormat& format, Filler filler,
                              bool has_video_meta) {
  GstVideoInfo video = format.video;
  auto* memory = new FrameMemory{{}, recycler_of(allocator).take(video.size, filler), format.frame, filler};
  gst_memory_init(memory, GstMemoryFlags{}, allocator, nullptr, video.size, 63, 0, video.size);
  Ref<GstBuffer> buffer(gst_buffer_new());
  gst_buffer_append_memory(buffer.get(), memory);
  if (has_video_meta && !format.frame.format->is_bayer()) {
    gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_INFO_FORMAT(&video),
                                   video.width, video.height, GST_VIDEO_INFO_N_PLANES(&video), video.offset,
                                   video.stride);
  }
  return buffer;
}

MirroredBuffer* storage_of(GstBuffer* buffer) {
  if (gst_buffer_n_memory(buffer) != 1) return nullptr;
  GstMemory* memory = gst_buffer_peek_memory(buffer, 0);
  const bool is_ours = memory->allocator != nullptr && G_OBJECT_TYPE(memory->allocator) == allocator_type();
  return is_ours && memory->offset == 0 ? whole(memory).storage.get() : nullptr;
}

// GStreamer calls a view writable though its parent has other users, and so a memory that someone has mapped.
bool is_unshared(GstMemory* memory) {
  return GST_MINI_OBJECT_REFCOUNT_VALUE(memory) == 1 && memory->parent == nullptr &&
         !GST_MEMORY_IS_READONLY(memory);
}

bool is_sole_owner(GstBuffer* buffer) {
  return gst_buffer_is_writable(buffer) && is_unshared(gst_buffer_peek_memory(buffer, 0));
}

bool reserve_host_side(GstBuffer* buffer) {
  try {
    storage_of(buffer)->reserve_host();
    return true;
  } catch (const std::exception& error) {
    recycler_of(gst_buffer_peek_memory(buffer, 0)->allocator).on_failure(error);
    return false;
  }
}

}  // namespace gpufilters
