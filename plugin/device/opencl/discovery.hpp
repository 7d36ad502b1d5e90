// Finds the OpenCL devices that can run the kernels, and says what is wrong with the others.
#pragma once

#include "device/device_info.hpp"
#include "device/opencl/bindings.hpp"

namespace gpufilters::opencl {

struct Discovery {
  Survey survey;
  std::vector<cl::Device> handles;  ///< Of the survey's devices.
};

Discovery discover();

}  // namespace gpufilters::opencl
