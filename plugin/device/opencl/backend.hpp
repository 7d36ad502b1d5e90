// The OpenCL back end as the rest of the plugin sees it.
#pragma once

#include <memory>

#include "device/device.hpp"

namespace gpufilters::opencl {

Survey survey();
std::shared_ptr<Device> open(const DeviceInfo& info);
/// For a cl_mem of a device's context.
std::unique_ptr<Buffer> borrow_memory(void* memory);

}  // namespace gpufilters::opencl
