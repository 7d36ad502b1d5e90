// OpenCL-CLHPP, calling through the Driver. To use another function, name it here and in driver.hpp.
#pragma once

#include "device/opencl/driver.hpp"
#include "os/process.hpp"

namespace gpufilters::opencl {

template <auto kFunction>
struct Late;

template <typename Result, typename... Arguments, Result (*Driver::*kFunction)(Arguments...)>
struct Late<kFunction> {
  static Result call(Arguments... arguments) { return (driver().*kFunction)(arguments...); }
  static Result call_unless_forked(Arguments... arguments) {
    return os::is_forked_from_driver_user() ? Result() : call(arguments...);
  }
};

/// A whole device has no count of references, and an OpenCL 1.1 driver no function to ask.
inline cl_int leave_uncounted(cl_device_id /*device*/) { return CL_SUCCESS; }

}  // namespace gpufilters::opencl

#define LATE(name) gpufilters::opencl::Late<&gpufilters::opencl::Driver::name>
#define clBuildProgram LATE(clBuildProgram)::call
#define clCreateBuffer LATE(clCreateBuffer)::call
#define clCreateCommandQueue LATE(clCreateCommandQueue)::call
#define clCreateContext LATE(clCreateContext)::call
#define clCreateImage LATE(clCreateImage)::call
#define clCreateKernel LATE(clCreateKernel)::call
#define clCreateProgramWithBinary LATE(clCreateProgramWithBinary)::call
#define clCreateProgramWithSource LATE(clCreateProgramWithSource)::call
#define clEnqueueBarrierWithWaitList LATE(clEnqueueBarrierWithWaitList)::call
#define clEnqueueCopyBuffer LATE(clEnqueueCopyBuffer)::call
#define clEnqueueCopyBufferToImage LATE(clEnqueueCopyBufferToImage)::call
#define clEnqueueFillBuffer LATE(clEnqueueFillBuffer)::call
#define clEnqueueMapBuffer LATE(clEnqueueMapBuffer)::call
#define clEnqueueMarkerWithWaitList LATE(clEnqueueMarkerWithWaitList)::call
#define clEnqueueNDRangeKernel LATE(clEnqueueNDRangeKernel)::call
#define clEnqueueReadBuffer LATE(clEnqueueReadBuffer)::call
#define clEnqueueUnmapMemObject LATE(clEnqueueUnmapMemObject)::call
#define clEnqueueWriteBuffer LATE(clEnqueueWriteBuffer)::call
#define clFinish LATE(clFinish)::call
#define clFlush LATE(clFlush)::call
#define clGetDeviceIDs LATE(clGetDeviceIDs)::call
#define clGetDeviceInfo LATE(clGetDeviceInfo)::call
#define clGetEventInfo LATE(clGetEventInfo)::call
#define clGetEventProfilingInfo LATE(clGetEventProfilingInfo)::call
#define clGetKernelWorkGroupInfo LATE(clGetKernelWorkGroupInfo)::call
#define clGetPlatformIDs LATE(clGetPlatformIDs)::call
#define clGetPlatformInfo LATE(clGetPlatformInfo)::call
#define clGetProgramBuildInfo LATE(clGetProgramBuildInfo)::call
#define clGetProgramInfo LATE(clGetProgramInfo)::call
#define clGetSupportedImageFormats LATE(clGetSupportedImageFormats)::call
#define clReleaseCommandQueue LATE(clReleaseCommandQueue)::call_unless_forked
#define clReleaseContext LATE(clReleaseContext)::call_unless_forked
#define clReleaseEvent LATE(clReleaseEvent)::call_unless_forked
#define clReleaseKernel LATE(clReleaseKernel)::call_unless_forked
#define clReleaseMemObject LATE(clReleaseMemObject)::call_unless_forked
#define clReleaseProgram LATE(clReleaseProgram)::call_unless_forked
#define clRetainCommandQueue LATE(clRetainCommandQueue)::call
#define clRetainContext LATE(clRetainContext)::call
#define clRetainEvent LATE(clRetainEvent)::call
#define clRetainKernel LATE(clRetainKernel)::call
#define clRetainMemObject LATE(clRetainMemObject)::call
#define clRetainProgram LATE(clRetainProgram)::call
#define clSetKernelArg LATE(clSetKernelArg)::call
#define clWaitForEvents LATE(clWaitForEvents)::call
#define clReleaseDevice gpufilters::opencl::leave_uncounted
#define clRetainDevice gpufilters::opencl::leave_uncounted

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
// Under its own name, the linker would mix this copy with that of an application which links the plugin in.
#define cl gpufilters_cl
#include <CL/opencl.hpp>
#undef cl

namespace gpufilters::opencl {

namespace cl = gpufilters_cl;

/// Gives what `calls` gives, and turns its cl::Error into a DeviceError. `action` is as for `fail`.
template <typename Calls>
auto attempt(const char* action, Calls calls) {
  try {
    return calls();
  } catch (const cl::Error& error) {
    fail(error.err(), action);
  }
}

}  // namespace gpufilters::opencl
