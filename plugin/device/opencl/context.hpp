#pragma once

#include <atomic>
#include <memory>

#include "device/device_info.hpp"
#include "device/opencl/bindings.hpp"

namespace gpufilters::opencl {

inline bool is_pocl(const std::string& platform) { return platform == "Portable Computing Language"; }

/// A context on one device.
struct Context {
  Context(const cl::Device& chosen, const DeviceInfo& info)
      : device(chosen),
        is_cpu(info.type == DeviceType::Cpu),
        runs_on_pocl(is_pocl(info.platform)),
        handle(attempt("open the device", [&] { return cl::Context(chosen); })) {}

  /// The flags that make an allocation fail now. PoCL would allocate at first use, and abort if it cannot.
  [[nodiscard]] cl_mem_flags allocating_now() const { return is_cpu ? CL_MEM_ALLOC_HOST_PTR : 0; }

  cl::Device device;
  bool is_cpu;
  bool runs_on_pocl;
  cl::Context handle;
  mutable std::atomic<bool> lost =
      false;  ///< OpenCL promises nothing of a context once a command has failed.
};
using ContextPtr = std::shared_ptr<const Context>;

}  // namespace gpufilters::opencl
