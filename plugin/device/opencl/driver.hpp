// OpenCL 1.2 through its C++ bindings, which return error codes here.
#pragma once

#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <atomic>
#include <memory>

#include "device/device_info.hpp"

namespace gpufilters::opencl {

/// Throws DeviceError unless `result` is success. `action` completes "OpenCL could not ...".
void check(cl_int result, const char* action);

template <cl_int Name, typename Object, typename... Arguments>
auto query(const Object& object, Arguments... arguments) {
  cl_int result = CL_SUCCESS;
  auto value = object.template getInfo<Name>(arguments..., &result);
  check(result, "describe a device");
  return value;
}

/// A context on one device.
struct Context {
  Context(const cl::Device& chosen, const DeviceInfo& info);

  /// As check, for commands that run on the device: OpenCL promises nothing of a context once one has failed.
  void check_work(cl_int result, const char* action) const;

  /// The flags that make an allocation fail now. PoCL would allocate at first use, and abort if it cannot.
  [[nodiscard]] cl_mem_flags allocating_now() const { return is_cpu ? CL_MEM_ALLOC_HOST_PTR : 0; }

  cl::Device device;
  bool is_cpu;
  cl::Context handle;
  mutable std::atomic<bool> lost = false;
};
using ContextPtr = std::shared_ptr<const Context>;

}  // namespace gpufilters::opencl
