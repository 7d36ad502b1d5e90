// OpenCL 1.2, found at run time so that the plugin loads on a machine without it.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <string>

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
  X(clRetainCommandQueue)              \
  X(clRetainContext)                   \
  X(clRetainEvent)                     \
  X(clRetainKernel)                    \
  X(clRetainMemObject)                 \
  X(clRetainProgram)                   \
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

/// Throws DeviceError. `action` completes "OpenCL could not ...".
[[noreturn]] void fail(cl_int result, const char* action);

}  // namespace gpufilters::opencl
