#pragma once

#include "device/cuda/backend.hpp"
#include "device/cuda/context.hpp"

namespace gpufilters::cuda {

/// Null unless the calling thread's GL context is on `device`, which is that of `context`.
std::unique_ptr<GlBridge> make_gl_bridge(ContextPtr context, CUdevice device);

}  // namespace gpufilters::cuda
