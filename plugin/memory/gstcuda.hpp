// GStreamer's CUDA library, found at run time: the plugin loads without it, and one binary serves 1.22 and
// later.
#pragma once

#include <gst/video/video.h>

#include "device/device.hpp"
#include "memory/gst_ref.hpp"

namespace gpufilters {

/// The public starts of two of its structures, which are the same in every version.
struct GstCudaMemoryStart {
  GstMemory memory;
  GstObject* context;
};
struct GstCudaPoolStart {
  GstBufferPool pool;
  GstObject* context;
};

inline constexpr const char* kCudaContextType = "gst.cuda.context";
inline constexpr int kMapCuda = GST_MAP_FLAG_LAST << 1;

/// Each is `gst_cuda_` and its name, unless it says otherwise.
struct GstCuda {
  gboolean (*is_cuda_memory)(GstMemory*);  ///< gst_is_cuda_memory
  GstContext* (*context_for)(GstObject*);  ///< gst_context_new_cuda_context
  GstObject* (*context_new_wrapped)(void* context, int device);
  void* (*context_get_handle)(GstObject*);
  GstBufferPool* (*buffer_pool_new)(GstObject* context);
  GType (*buffer_pool_get_type)();

  // Null before 1.24, where memory carries no stream.
  GstMiniObject* (*memory_get_stream)(GstMemory*);
  GstMiniObject* (*stream_new)(GstObject* context);
  void* (*stream_get_handle)(GstMiniObject*);
  void (*config_set_stream)(GstStructure*, GstMiniObject*);  ///< gst_buffer_pool_config_set_cuda_stream
};

/// Null if the library is missing or does not start. Call it only once a CUDA device has been found: without
/// one, the library aborts or hangs.
const GstCuda* gstcuda();

/// A GstCudaContext for the device's own context, which keeps the device. Null without the library.
Ref<GstObject> wrap_cuda_context(const std::shared_ptr<Device>& device);

}  // namespace gpufilters
