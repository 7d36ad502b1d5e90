#pragma once

#include "device/device.hpp"
#include "device/opencl/context.hpp"

namespace gpufilters::opencl {

std::unique_ptr<Queue> make_queue(ContextPtr context, Timing timing);

}  // namespace gpufilters::opencl
