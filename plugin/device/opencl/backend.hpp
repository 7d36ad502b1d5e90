// The OpenCL back end as the rest of the plugin sees it.
#pragma once

#include <memory>

#include "device/device.hpp"

namespace gpufilters::opencl {

Survey survey();
std::shared_ptr<Device> open(const DeviceInfo& info);

}  // namespace gpufilters::opencl
