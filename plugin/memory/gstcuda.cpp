#include "memory/gstcuda.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <optional>

namespace gpufilters {
namespace {

/// From beside this process's own GStreamer, so that a second installation's is not mixed in.
void* open_library() {
  constexpr const char* kName = "libgstcuda-1.0.so.0";
  if (void* loaded = dlopen(kName, RTLD_NOW | RTLD_NOLOAD)) return loaded;
  Dl_info core{};
  if (dladdr(reinterpret_cast<void*>(&gst_init), &core) == 0 || core.dli_fname == nullptr) return nullptr;
  return dlopen(std::filesystem::path(core.dli_fname).replace_filename(kName).c_str(), RTLD_NOW);
}

std::optional<GstCuda> load() {
  void* library = open_library();
  if (library == nullptr) return std::nullopt;
  const auto find = [library]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    return function != nullptr;
  };

  GstCuda api{};
  gboolean (*load_driver)() = nullptr;
  void (*register_memory)() = nullptr;
  const bool complete = find(load_driver, "gst_cuda_load_library") &&
                        find(register_memory, "gst_cuda_memory_init_once") &&
                        find(api.is_cuda_memory, "gst_is_cuda_memory") &&
                        find(api.context_for, "gst_context_new_cuda_context") &&
                        find(api.context_new_wrapped, "gst_cuda_context_new_wrapped") &&
                        find(api.context_get_handle, "gst_cuda_context_get_handle") &&
                        find(api.buffer_pool_new, "gst_cuda_buffer_pool_new") &&
                        find(api.buffer_pool_get_type, "gst_cuda_buffer_pool_get_type");
  if (!complete || !load_driver()) return std::nullopt;
  register_memory();

  find(api.memory_get_stream, "gst_cuda_memory_get_stream");
  find(api.stream_new, "gst_cuda_stream_new");
  find(api.stream_get_handle, "gst_cuda_stream_get_handle");
  find(api.config_set_stream, "gst_buffer_pool_config_set_cuda_stream");
  return api;
}

}  // namespace

const GstCuda* gstcuda() {
  static const std::optional<GstCuda> api = load();
  return api ? &*api : nullptr;
}

}  // namespace gpufilters
