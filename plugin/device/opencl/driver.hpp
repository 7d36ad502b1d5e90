// OpenCL 1.2, found at run time so that the plugin loads on a machine without it.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>
#include <vector>

#include "os/process.hpp"

namespace gpufilters::opencl {

#define GPUFILTERS_OPENCL_FUNCTIONS(X) \
  X(clBuildProgram)                    \
  X(clCreateBuffer)                    \
  X(clCreateCommandQueue)              \
  X(clCreateContext)                   \
  X(clCreateImage)                     \
  X(clCreateKernel)                    \
  X(clCreateProgramWithBinary)         \
  X(clCreateProgramWithSource)         \
  X(clEnqueueBarrierWithWaitList)      \
  X(clEnqueueCopyBuffer)               \
  X(clEnqueueCopyBufferToImage)        \
  X(clEnqueueFillBuffer)               \
  X(clEnqueueMapBuffer)                \
  X(clEnqueueMarkerWithWaitList)       \
  X(clEnqueueNDRangeKernel)            \
  X(clEnqueueReadBuffer)               \
  X(clEnqueueUnmapMemObject)           \
  X(clEnqueueWriteBuffer)              \
  X(clFinish)                          \
  X(clFlush)                           \
  X(clGetDeviceIDs)                    \
  X(clGetDeviceInfo)                   \
  X(clGetEventInfo)                    \
  X(clGetEventProfilingInfo)           \
  X(clGetKernelWorkGroupInfo)          \
  X(clGetPlatformIDs)                  \
  X(clGetPlatformInfo)                 \
  X(clGetProgramBuildInfo)             \
  X(clGetProgramInfo)                  \
  X(clGetSupportedImageFormats)        \
  X(clReleaseCommandQueue)             \
  X(clReleaseContext)                  \
  X(clReleaseEvent)                    \
  X(clReleaseKernel)                   \
  X(clReleaseMemObject)                \
  X(clReleaseProgram)                  \
  X(clSetKernelArg)                    \
  X(clWaitForEvents)

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator.
#define GPUFILTERS_DECLARE(function) decltype(&::function) function = nullptr;
  GPUFILTERS_OPENCL_FUNCTIONS(GPUFILTERS_DECLARE)
#undef GPUFILTERS_DECLARE

  /// Empty if the loader was found; otherwise no function may be called.
  std::string problem;
};

/// Loads the loader on first use. That starts no vendor's driver.
const Driver& driver();

/// Throws DeviceError unless `result` is success. `action` completes "OpenCL could not ...".
void check(cl_int result, const char* action);

struct Release {
  template <typename T>
  void operator()(T* object) const {
    if (!os::is_forked_from_driver_user()) release(object);
  }

 private:
  static void release(cl_command_queue queue) { driver().clReleaseCommandQueue(queue); }
  static void release(cl_context context) { driver().clReleaseContext(context); }
  static void release(cl_event event) { driver().clReleaseEvent(event); }
  static void release(cl_kernel kernel) { driver().clReleaseKernel(kernel); }
  static void release(cl_mem memory) { driver().clReleaseMemObject(memory); }
  static void release(cl_program program) { driver().clReleaseProgram(program); }
};

template <typename Object>
using Handle = std::unique_ptr<std::remove_pointer_t<Object>, Release>;

/// Calls a clCreate function with all its arguments but the last.
template <typename Function, typename... Arguments>
auto create(const char* action, Function function, Arguments... arguments) {
  cl_int result = CL_SUCCESS;
  Handle<decltype(function(arguments..., &result))> made(function(arguments..., &result));
  check(result, action);
  return made;
}

/// Calls a clGet...Info function with all its arguments but the last three. `T` may be a string or a vector.
template <typename T, typename Function, typename... Arguments>
T query(const char* action, Function function, Arguments... arguments) {
  T value{};
  if constexpr (requires { value.data(); }) {
    std::size_t bytes = 0;
    check(function(arguments..., 0, nullptr, &bytes), action);
    value.resize(bytes / sizeof(*value.data()));
    if (bytes > 0) check(function(arguments..., bytes, value.data(), nullptr), action);
    if constexpr (std::is_same_v<T, std::string>) value = value.c_str();
  } else {
    check(function(arguments..., sizeof value, &value, nullptr), action);
  }
  return value;
}

template <typename T>
T ask(cl_device_id device, cl_device_info what) {
  return query<T>("describe a device", driver().clGetDeviceInfo, device, what);
}

}  // namespace gpufilters::opencl
