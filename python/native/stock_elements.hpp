// What a pipeline's stock elements need in order to give right frames, and never to hang.
#pragma once

#include <gst/gst.h>

namespace gpufilters::python {

/// Treats those that it has now, and those that its bins add later. A caps filter named gpufilters-square is
/// kept at the size that gives the gpuscale before it square pixels.
void tend_stock_elements(GstBin* pipeline);

/// Has its decodebins leave sound undecoded. With `prefers_nvidia`, they try NVIDIA's decoders first if the
/// element gpufilters-first has taken CUDA.
void decode_only_video(GstBin* pipeline, bool prefers_nvidia);

}  // namespace gpufilters::python
