// CUDA driver functions that the plugin has no use for. Calling them by name needs no CUDA header.
#pragma once

#include <dlfcn.h>

#include <string>

#include "device/cuda/backend.hpp"

namespace bench {

/// Returns the CUresult. The arguments must have exactly the sizes of the function's parameters.
template <typename... Arguments>
int cuda_attempt(const char* name, Arguments... arguments) noexcept {
  constexpr int kNotFound = 500;
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* function = driver == nullptr ? nullptr : dlsym(driver, name);
  return function == nullptr ? kNotFound : reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

template <typename... Arguments>
void cuda_call(const char* name, Arguments... arguments) {
  if (const int result = cuda_attempt(name, arguments...); result != 0) {
    throw gpufilters::DeviceError(std::string(name) + " gave CUDA error " + std::to_string(result) + ".");
  }
}

/// Makes a CUDA device's context this thread's, for cuda_call and for NPP.
inline void make_current(const gpufilters::Device& device) {
  cuda_call("cuCtxSetCurrent", device.native().context);
}

}  // namespace bench
