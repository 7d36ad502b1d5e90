#include "memory/gstcuda.hpp"

#include <optional>

#include "os/library.hpp"

namespace gpufilters {
namespace {

/// From beside this process's own GStreamer, so that a second installation's is not mixed in.
std::optional<os::Library> open_library() {
  constexpr const char* kName = "libgstcuda-1.0.so.0";
  if (auto loaded = os::Library::if_loaded(kName)) return loaded;
  std::filesystem::path core = os::Library::file_of(reinterpret_cast<void*>(&gst_init));
  return core.empty() ? std::nullopt : os::Library::load(core.replace_filename(kName));
}

std::optional<GstCuda> load() {
  const std::optional<os::Library> library = open_library();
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

}  // namespace gpufilters
