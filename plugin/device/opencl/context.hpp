#pragma once

#include <atomic>

#include "device/device_info.hpp"
#include "device/opencl/driver.hpp"

namespace gpufilters::opencl {

/// A context on one device.
struct Context {
  Context(cl_device_id chosen, const DeviceInfo& info)
      : device(chosen),
        is_cpu(info.type == DeviceType::Cpu),
        handle(create("open the device", driver().clCreateContext, nullptr, 1, &device, nullptr, nullptr)) {}

  /// As check, for commands that run on the device: OpenCL promises nothing of a context once one has failed.
  void check_work(cl_int result, const char* action) const {
    if (result != CL_SUCCESS) lost = true;
    check(result, action);
  }

  /// The flags that make an allocation fail now. PoCL would allocate at first use, and abort if it cannot.
  [[nodiscard]] cl_mem_flags allocating_now() const { return is_cpu ? CL_MEM_ALLOC_HOST_PTR : 0; }

  cl_device_id device;
  bool is_cpu;
  Handle<cl_context> handle;
  mutable std::atomic<bool> lost = false;
};
using ContextPtr = std::shared_ptr<const Context>;

inline bool is_pocl(const std::string& platform) { return platform == "Portable Computing Language"; }

}  // namespace gpufilters::opencl
