#include "memory/pool.hpp"

#include <algorithm>
#include <utility>

#include "memory/allocator.hpp"
#include "memory/video_format.hpp"

namespace gpufilters {
namespace {

struct PoolState {
  Ref<GstAllocator> allocator;
  VideoFormat format{};
  bool adds_meta = false;
  bool has_maximum = false;
};

struct FramePool {
  GstBufferPool parent;
  PoolState* state;
};

PoolState& state_of(gpointer pool) { return *static_cast<FramePool*>(pool)->state; }
GstBufferPoolClass* parent_class() { return GST_BUFFER_POOL_CLASS(g_type_class_peek(GST_TYPE_BUFFER_POOL)); }

const gchar** get_options(GstBufferPool* /*pool*/) {
  static std::array<const gchar*, 2> options = {GST_BUFFER_POOL_OPTION_VIDEO_META, nullptr};
  return options.data();
}

gboolean set_config(GstBufferPool* pool, GstStructure* config) {
  PoolState& state = state_of(pool);
  GstCaps* caps = nullptr;
  guint size = 0;
  guint minimum = 0;
  guint maximum = 0;
  if (!gst_buffer_pool_config_get_params(config, &caps, &size, &minimum, &maximum)) return FALSE;
  try {
    state.format = VideoFormat::of(caps);
  } catch (const StreamError&) {
    return FALSE;
  }
  state.format.video.size = std::max<std::size_t>(size, state.format.video.size);
  state.adds_meta = gst_buffer_pool_config_has_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  state.has_maximum = maximum != 0;
  gst_buffer_pool_config_set_params(config, caps, state.format.video.size, minimum, maximum);
  return parent_class()->set_config(pool, config);
}

GstFlowReturn alloc_buffer(GstBufferPool* pool, GstBuffer** buffer, GstBufferPoolAcquireParams* /*params*/) {
  PoolState& state = state_of(pool);
  *buffer = allocate_frame(state.allocator.get(), state.format, Filler::Host, state.adds_meta).release();
  return GST_FLOW_OK;
}

GstFlowReturn acquire_buffer(GstBufferPool* pool, GstBuffer** buffer, GstBufferPoolAcquireParams* params) {
  const GstFlowReturn result = parent_class()->acquire_buffer(pool, buffer, params);
  MirroredBuffer* storage = result == GST_FLOW_OK ? storage_of(*buffer) : nullptr;
  if (storage == nullptr) return result;
  storage->discard();  // Otherwise a producer's map for writing would first download the frame that was here.
  if (reserve_host_side(*buffer)) return GST_FLOW_OK;  // Many producers crash on one that cannot be mapped.
  parent_class()->release_buffer(pool, std::exchange(*buffer, nullptr));
  return GST_FLOW_ERROR;
}

void release_buffer(GstBufferPool* pool, GstBuffer* buffer) {
  MirroredBuffer* storage = storage_of(buffer);
  if (storage != nullptr && is_sole_owner(buffer)) storage->expect_host_write();
  parent_class()->release_buffer(pool, buffer);
}

void init_class(gpointer klass, gpointer /*data*/) {
  GstBufferPoolClass* pool = GST_BUFFER_POOL_CLASS(klass);
  pool->get_options = get_options;
  pool->set_config = set_config;
  pool->alloc_buffer = alloc_buffer;
  pool->acquire_buffer = acquire_buffer;
  pool->release_buffer = release_buffer;
  G_OBJECT_CLASS(klass)->finalize = [](GObject* object) {
    delete &state_of(object);
    G_OBJECT_CLASS(parent_class())->finalize(object);
  };
}

GType pool_type() {
  static const GType type =
      g_type_register_static_simple(GST_TYPE_BUFFER_POOL, "GstGpuFiltersPool", sizeof(GstBufferPoolClass),
                                    init_class, sizeof(FramePool), nullptr, GTypeFlags{});
  return type;
}

}  // namespace

Ref<GstBufferPool> make_frame_pool(GstAllocator* allocator) {
  auto* pool = static_cast<FramePool*>(g_object_ref_sink(g_object_new(pool_type(), nullptr)));
  pool->state = new PoolState{share(allocator)};
  return Ref<GstBufferPool>(&pool->parent);
}

Ref<GstBuffer> detach_from_pool(Ref<GstBuffer> buffer) {
  GstBufferPool* pool = buffer->pool;
  if (pool == nullptr || G_OBJECT_TYPE(pool) != pool_type() || state_of(pool).has_maximum) return buffer;
  return Ref<GstBuffer>(gst_buffer_copy(buffer.get()));
}

guint configure_pool(GstBufferPool* pool, GstCaps* caps, guint minimum) {
  guint size = VideoFormat::of(caps).video.size;
  GstStructure* wanted = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_set_params(wanted, caps, size, minimum, 0);
  gst_buffer_pool_config_add_option(wanted, GST_BUFFER_POOL_OPTION_VIDEO_META);
  if (!gst_buffer_pool_set_config(pool, wanted)) {
    throw DeviceError(
        "A pool of frames could not be set up. Use smaller frames, or free memory on the device.");
  }
  const Ref<GstStructure> taken(gst_buffer_pool_get_config(pool));
  gst_buffer_pool_config_get_params(taken.get(), nullptr, &size, nullptr, nullptr);
  return size;
}

ActivePool::ActivePool(Ref<GstBufferPool> pool, GstCaps* caps, guint minimum) : pool_(std::move(pool)) {
  configure_pool(pool_.get(), caps, minimum);
  if (!gst_buffer_pool_set_active(pool_.get(), TRUE)) {
    throw DeviceError(
        "A pool of frames could not be filled. Use smaller frames, or free memory on the device.");
  }
}

Ref<GstBuffer> ActivePool::acquire() {
  GstBuffer* buffer = nullptr;
  if (gst_buffer_pool_acquire_buffer(pool_.get(), &buffer, nullptr) != GST_FLOW_OK) {
    throw DeviceError("A frame could not be allocated. Use smaller frames, or free memory on the device.");
  }
  return Ref<GstBuffer>(buffer);
}

}  // namespace gpufilters
