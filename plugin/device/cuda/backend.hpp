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

/// Throws unless NVRTC can be loaded. It needs no driver, and neither does `compile`.
void require_nvrtc();
/// A module for a GPU of that architecture, such as 90: from the kernel cache, or else through NVRTC.
std::string compile(const Program& program, int architecture);

/// Views of a CUdeviceptr and a CUstream of the device's context. They own nothing.
std::unique_ptr<Buffer> borrow_memory(const Device& device, void* address);
std::unique_ptr<Queue> borrow_stream(const Device& device, void* stream);
bool is_stream_of(const Device& device, void* stream);

/// Copies between the device's buffers and the objects of one GL context, without the host. That context must
/// be current for every call, and wherever a registration ends.
class GlBridge : public Resource {
 public:
  enum class Object { Texture, Buffer };
  enum class Way { FromGl, ToGl };

  /// Where a texture's rows lie in the device's buffer. In a GL buffer they are padded to words.
  struct Rows {
    const Resource* registration;
    std::size_t offset;
    std::size_t stride;
    std::size_t row_bytes;
    std::size_t count;
  };

  /// Null if CUDA cannot reach the object.
  virtual std::unique_ptr<Resource> register_object(Object kind, unsigned name) = 0;
  /// The queue's later work follows the context's commands so far.
  virtual void map(Queue& queue, Way way, std::span<const Rows> planes) = 0;
  /// For planes that are mapped.
  virtual void copy(Queue& queue, Way way, const Buffer& buffer, std::span<const Rows> planes) = 0;
  /// The context's later commands follow the queue's work so far.
  virtual void unmap(Queue& queue, std::span<const Rows> planes) = 0;
};

/// Null unless the calling thread's GL context is on the device's GPU.
std::unique_ptr<GlBridge> bridge_to_current_gl(const Device& device);

}  // namespace gpufilters::cuda
