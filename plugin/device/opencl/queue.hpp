#pragma once

#include "device/device.hpp"
#include "device/opencl/driver.hpp"

namespace gpufilters::opencl {

cl::CommandQueue make_command_queue(const Context& context);
std::unique_ptr<Queue> make_queue(ContextPtr context);

}  // namespace gpufilters::opencl
