#pragma once

#include "device/device.hpp"
#include "device/opencl/context.hpp"

namespace gpufilters::opencl {

/// Compiles `program` for the device, or takes it from the kernel cache where the driver has none of its own.
cl::Program build(const Context& context, const DeviceInfo& info, const Program& program);

}  // namespace gpufilters::opencl
