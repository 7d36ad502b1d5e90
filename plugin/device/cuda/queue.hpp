#pragma once

#include "device/cuda/context.hpp"
#include "device/device.hpp"

namespace gpufilters::cuda {

std::unique_ptr<Queue> make_queue(ContextPtr context);
std::unique_ptr<Queue> make_queue(ContextPtr context, CUstream borrowed);

}  // namespace gpufilters::cuda
