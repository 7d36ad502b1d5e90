#include "memory/cuda_bridge.hpp"

#include <algorithm>
#include <array>

#include "device/cuda/backend.hpp"
#include "device/registry.hpp"
#include "memory/gstcuda.hpp"

namespace gpufilters {
namespace {

/// From the application, a neighbour or the bins above, in that order.
Ref<GstContext> find_context(GstElement* element) {
  if (GstContext* given = gst_element_get_context(element, kCudaContextType)) return Ref<GstContext>(given);
  for (const char* name : {"src", "sink"}) {
    const Ref<GstPad> pad(gst_element_get_static_pad(element, name));
    const Ref<GstQuery> query(gst_query_new_context(kCudaContextType));
    GstContext* answer = nullptr;
    if (gst_pad_peer_query(pad.get(), query.get())) gst_query_parse_context(query.get(), &answer);
    if (answer != nullptr) return share(answer);
  }
  gst_element_post_message(element, gst_message_new_need_context(GST_OBJECT(element), kCudaContextType));
  return Ref<GstContext>(gst_element_get_context(element, kCudaContextType));
}

Ref<GstObject> cuda_context_in(GstContext* context) {
  const GValue* value = gst_structure_get_value(gst_context_get_structure(context), kCudaContextType);
  return value != nullptr && G_VALUE_HOLDS_OBJECT(value) ? share(GST_OBJECT(g_value_get_object(value)))
                                                         : nullptr;
}

std::shared_ptr<const CudaBridge> adopt(Ref<GstObject> context, const DeviceInfo& chosen, bool any_device) {
  if (!context) return nullptr;
  std::shared_ptr<Device> device = cuda::adopt(gstcuda()->context_get_handle(context.get()),
                                               std::shared_ptr<GstObject>(share(context.get())));
  const std::vector<DeviceInfo> allowed = any_device ? survey(Backend::Cuda).devices : std::vector{chosen};
  if (std::ranges::count(allowed, device->info()) == 0) return nullptr;
  return std::make_shared<CudaBridge>(std::move(device), std::move(context));
}

}  // namespace

bool fits_cuda_memory(const Format& format) {
  constexpr auto kLacking = std::to_array<std::string_view>({"xRGB", "xBGR", "YVYU", "A420", "ARGB64"});
  return !format.is_gray() && std::ranges::count(kLacking, format.name) == 0;
}

CudaMapping::CudaMapping(const Device& device, GstBuffer* buffer, GstMapFlags access) {
  if (!gst_buffer_map(buffer, &map_, static_cast<GstMapFlags>(access | kMapCuda))) {
    throw DeviceError("A frame in CUDAMemory could not be mapped. Restart the pipeline.");
  }
  buffer_ = share(buffer);
  memory_ = cuda::borrow_memory(device, map_.data);
  const GstCuda& api = *gstcuda();
  if (GstMiniObject* stream =
          api.memory_get_stream != nullptr ? api.memory_get_stream(map_.memory) : nullptr) {
    stream_ = cuda::borrow_stream(device, api.stream_get_handle(stream));
  }
}

EventPtr CudaMapping::earlier_work() { return stream_ ? stream_->record(Timing::Off) : nullptr; }

void CudaMapping::publish(const Event& done) { stream_ ? stream_->wait_for(done) : done.wait(); }

std::shared_ptr<const CudaBridge> CudaBridge::join(GstElement* element, const DeviceInfo& chosen,
                                                   bool any_device) {
  const GstCuda* api = gstcuda();
  if (api == nullptr) return nullptr;
  const Ref<GstContext> found = find_context(element);
  if (auto bridge = found ? adopt(cuda_context_in(found.get()), chosen, any_device) : nullptr) return bridge;

  std::shared_ptr<Device> device = open_device(chosen);
  const cuda::NativeHandles handles = cuda::native_handles(*device);
  Ref<GstObject> context(api->context_new_wrapped(handles.context, handles.device));
  if (!context) return nullptr;
  // The wrapper does not own the context, and other elements may keep it for longer than this one lives.
  g_object_set_data_full(G_OBJECT(context.get()), "gpufilters-device", new std::shared_ptr(device),
                         [](gpointer kept) { delete static_cast<std::shared_ptr<Device>*>(kept); });
  if (!found) {
    gst_element_post_message(
        element, gst_message_new_have_context(GST_OBJECT(element), api->context_for(context.get())));
  }
  return std::make_shared<CudaBridge>(std::move(device), std::move(context));
}

bool CudaBridge::answer(GstQuery* query) const {
  const gchar* type = nullptr;
  if (!gst_query_parse_context_type(query, &type) || std::string_view(type) != kCudaContextType) return false;
  gst_query_set_context(query, Ref<GstContext>(gstcuda()->context_for(context_.get())).get());
  return true;
}

bool CudaBridge::is_same_context(GstObject* other) const {
  return gstcuda()->context_get_handle(other) == gstcuda()->context_get_handle(context_.get());
}

bool CudaBridge::can_map(GstBuffer* buffer) const {
  // Only the video meta tells the pitch.
  if (gst_buffer_n_memory(buffer) != 1 || gst_buffer_get_video_meta(buffer) == nullptr) return false;
  GstMemory* memory = gst_buffer_peek_memory(buffer, 0);
  return gstcuda()->is_cuda_memory(memory) &&
         is_same_context(reinterpret_cast<GstCudaMemoryStart*>(memory)->context);
}

bool CudaBridge::can_use(GstBufferPool* pool) const {
  return G_TYPE_CHECK_INSTANCE_TYPE(pool, gstcuda()->buffer_pool_get_type()) &&
         !gst_buffer_pool_is_active(pool) &&
         is_same_context(reinterpret_cast<GstCudaPoolStart*>(pool)->context);
}

Ref<GstBufferPool> CudaBridge::make_pool() const {
  const GstCuda& api = *gstcuda();
  Ref<GstBufferPool> pool(api.buffer_pool_new(context_.get()));
  // With a stream, a frame can be pushed before it is finished. The pool keeps a configuration that it
  // refuses for want of caps.
  if (GstMiniObject* stream = api.stream_new != nullptr ? api.stream_new(context_.get()) : nullptr) {
    GstStructure* config = gst_buffer_pool_get_config(pool.get());
    api.config_set_stream(config, stream);
    gst_buffer_pool_set_config(pool.get(), config);
    gst_mini_object_unref(stream);
  }
  return pool;
}

}  // namespace gpufilters
