#include "memory/gstcuda.hpp"

#include <optional>

#include "memory/gst_library.hpp"

namespace gpufilters {
namespace {

std::optional<GstCuda> load() {
  const std::optional<os::Library> library = gstreamer_library("libgstcuda-1.0.so.0");
  if (!library) return std::nullopt;

  GstCuda api{};
  gboolean (*load_driver)() = nullptr;
  void (*register_memory)() = nullptr;
  const bool complete = library->find(load_driver, "gst_cuda_load_library") &&
                        library->find(register_memory, "gst_cuda_memory_init_once") &&
                        library->find(api.is_cuda_memory, "gst_is_cuda_memory") &&
                        library->find(api.context_for, "gst_context_new_cuda_context") &&
                        library->find(api.context_new_wrapped, "gst_cuda_context_new_wrapped") &&
                        library->find(api.context_get_handle, "gst_cuda_context_get_handle") &&
                        library->find(api.buffer_pool_new, "gst_cuda_buffer_pool_new") &&
                        library->find(api.buffer_pool_get_type, "gst_cuda_buffer_pool_get_type");
  if (!complete || !load_driver()) return std::nullopt;
  register_memory();

  library->find(api.memory_get_stream, "gst_cuda_memory_get_stream");
  library->find(api.stream_new, "gst_cuda_stream_new");
  library->find(api.stream_get_handle, "gst_cuda_stream_get_handle");
  library->find(api.config_set_stream, "gst_buffer_pool_config_set_cuda_stream");
  return api;
}

}  // namespace

const GstCuda* gstcuda() {
  static const std::optional<GstCuda> api = load();
  return api ? &*api : nullptr;
}

Ref<GstObject> wrap_cuda_context(const std::shared_ptr<Device>& device) {
  if (gstcuda() == nullptr) return nullptr;
  Ref<GstObject> context(gstcuda()->context_new_wrapped(device->native().context, device->info().index));
  if (!context) return nullptr;
  // The wrapper does not own the context, and any element may keep it.
  g_object_set_data_full(G_OBJECT(context.get()), "gpufilters-device", new std::shared_ptr(device),
                         [](gpointer kept) { delete static_cast<std::shared_ptr<Device>*>(kept); });
  return context;
}

}  // namespace gpufilters
