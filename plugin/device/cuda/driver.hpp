// The CUDA driver API, found at run time so that the plugin loads on a machine without it.
#pragma once

#include <cuda.h>

#include <string>

namespace gpufilters::cuda {

// Every driver that runs a build with CUDA 13 can launch a kernel before the last has ended.
#define GPUFILTERS_CUDA_STARTS_EARLY (CUDA_VERSION >= 13000)
#if GPUFILTERS_CUDA_STARTS_EARLY
#define GPUFILTERS_CUDA_LAUNCH_FUNCTIONS(X) X(cuGraphAddDependencies) X(cuLaunchKernelEx)
#else
#define GPUFILTERS_CUDA_LAUNCH_FUNCTIONS(X) X(cuLaunchKernel)
#endif

// cuda.h turns many of these names into versioned ones, in the table and in the look-up alike.
#define GPUFILTERS_CUDA_FUNCTIONS(X)     \
  GPUFILTERS_CUDA_LAUNCH_FUNCTIONS(X)    \
  X(cuCtxGetDevice)                      \
  X(cuCtxPopCurrent)                     \
  X(cuCtxPushCurrent)                    \
  X(cuDeviceGet)                         \
  X(cuDeviceGetAttribute)                \
  X(cuDeviceGetCount)                    \
  X(cuDeviceGetName)                     \
  X(cuDevicePrimaryCtxRelease)           \
  X(cuDevicePrimaryCtxRetain)            \
  X(cuDeviceTotalMem)                    \
  X(cuDriverGetVersion)                  \
  X(cuEventCreate)                       \
  X(cuEventDestroy)                      \
  X(cuEventElapsedTime)                  \
  X(cuEventQuery)                        \
  X(cuEventRecord)                       \
  X(cuEventSynchronize)                  \
  X(cuFuncGetAttribute)                  \
  X(cuGetErrorString)                    \
  X(cuGraphAddKernelNode)                \
  X(cuGraphCreate)                       \
  X(cuGraphDestroy)                      \
  X(cuGraphExecDestroy)                  \
  X(cuGraphInstantiateWithFlags)         \
  X(cuGraphLaunch)                       \
  X(cuGraphicsMapResources)              \
  X(cuGraphicsResourceGetMappedPointer)  \
  X(cuGraphicsResourceSetMapFlags)       \
  X(cuGraphicsSubResourceGetMappedArray) \
  X(cuGraphicsUnmapResources)            \
  X(cuGraphicsUnregisterResource)        \
  X(cuInit)                              \
  X(cuMemAlloc)                          \
  X(cuMemAllocHost)                      \
  X(cuMemFree)                           \
  X(cuMemFreeHost)                       \
  X(cuMemHostGetDevicePointer)           \
  X(cuMemcpy2DAsync)                     \
  X(cuMemcpyDtoDAsync)                   \
  X(cuMemcpyDtoHAsync)                   \
  X(cuMemcpyHtoDAsync)                   \
  X(cuMemsetD8Async)                     \
  X(cuModuleGetFunction)                 \
  X(cuModuleLoadData)                    \
  X(cuModuleUnload)                      \
  X(cuStreamCreate)                      \
  X(cuStreamDestroy)                     \
  X(cuStreamGetCtx)                      \
  X(cuStreamSynchronize)                 \
  X(cuStreamWaitEvent)                   \
  X(cuTexObjectCreate)                   \
  X(cuTexObjectDestroy)                  \
  X(cuThreadExchangeStreamCaptureMode)

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator.
#define GPUFILTERS_DECLARE(function) decltype(&::function) function = nullptr;
  GPUFILTERS_CUDA_FUNCTIONS(GPUFILTERS_DECLARE)
#undef GPUFILTERS_DECLARE

  // Any of these may be null. Their header needs those of GL.
  CUresult (*cuGLGetDevices)(unsigned* count, CUdevice*, unsigned room, int which) = nullptr;
  CUresult (*cuGraphicsGLRegisterBuffer)(CUgraphicsResource*, unsigned name, unsigned flags) = nullptr;
  CUresult (*cuGraphicsGLRegisterImage)(CUgraphicsResource*, unsigned name, unsigned target,
                                        unsigned flags) = nullptr;

  /// Empty if the driver is loaded and started; otherwise no function may be called.
  std::string problem;
};

/// Loads and starts the driver on first use.
const Driver& driver();

/// Whether the error leaves its context unusable.
inline bool is_fatal(CUresult result) {
  return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
         result == CUDA_ERROR_ECC_UNCORRECTABLE || result == CUDA_ERROR_CONTEXT_IS_DESTROYED ||
         (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
}

/// What the user can do about an error.
const char* remedy_for(CUresult result);

/// Throws DeviceError unless `result` is success. `action` completes "CUDA could not ...".
void check(CUresult result, const char* action);

}  // namespace gpufilters::cuda
