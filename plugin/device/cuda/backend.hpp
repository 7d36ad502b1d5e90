// The CUDA back end as the rest of the plugin sees it. Handles are opaque here, so that callers need no
// CUDA header and link the same way in a build without CUDA.
#pragma once

#include <memory>

#include "device/device.hpp"

namespace gpufilters::cuda {

Survey survey();
/// Works in the device's primary context.
std::shared_ptr<Device> open(const DeviceInfo& info);

/// Works in someone else's CUcontext, which lives as long as `owner`. Callers with one context share one
/// Device.
std::shared_ptr<Device> adopt(void* context, std::shared_ptr<void> owner);

struct NativeHandles {
  void* context;  ///< CUcontext
  int device;     ///< CUdevice
};
NativeHandles native_handles(const Device& device);

/// Views of a CUdeviceptr and a CUstream of the device's context. They own nothing.
std::unique_ptr<Buffer> borrow_memory(const Device& device, void* address);
std::unique_ptr<Queue> borrow_stream(const Device& device, void* stream);

}  // namespace gpufilters::cuda
