// Preloaded, it stands for an OpenCL driver with a fault: it says that it ran the kernels that mirror, and
// did not.
#include <dlfcn.h>

#include <array>
#include <string_view>

#include "device/opencl/driver.hpp"

#define REAL(function) \
  reinterpret_cast<decltype(&(function))>(dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #function))

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint sides, const size_t* offset,
                              const size_t* all, const size_t* group, cl_uint waits, const cl_event* after,
                              cl_event* done) {
  std::array<char, 64> name{};
  REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  if (std::string_view(name.data()).starts_with("mirror"))
    return REAL(clEnqueueMarkerWithWaitList)(queue, waits, after, done);
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, sides, offset, all, group, waits, after, done);
}
