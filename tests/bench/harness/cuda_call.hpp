// CUDA driver functions that the plugin has no use for. Calling them by name needs no CUDA header.
#pragma once

#include <dlfcn.h>

#include <string>

#include "device/cuda/backend.hpp"

namespace bench {

/// The arguments must have exactly the types of the function's parameters.
template <typename... Arguments>
void cuda_call(const char* name, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* function = driver == nullptr ? nullptr : dlsym(driver, name);
  if (function == nullptr) throw gpufilters::DeviceError(std::string("The CUDA driver has no ") + name + ".");
  if (const int result = reinterpret_cast<int (*)(Arguments...)>(function)(arguments...); result != 0) {
    throw gpufilters::DeviceError(std::string(name) + " gave CUDA error " + std::to_string(result) + ".");
  }
}

/// Makes a CUDA device's context this thread's, for cuda_call and for NPP.
inline void make_current(const gpufilters::Device& device) {
  cuda_call("cuCtxSetCurrent", gpufilters::cuda::native_handles(device).context);
}

}  // namespace bench
