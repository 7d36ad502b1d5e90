// Frames in GStreamer's CUDAMemory, and the context that they share with the rest of the pipeline.
#pragma once

#include "device/device.hpp"
#include "memory/gst_ref.hpp"
#include "video/format.hpp"

namespace gpufilters {

/// Whether GStreamer's CUDA pool has this format.
bool fits_cuda_memory(const Format& format);

/// A CUDAMemory buffer, mapped on the device for as long as this lives.
class CudaMapping {
 public:
  CudaMapping(const Device& device, GstBuffer* buffer, GstMapFlags access);
  CudaMapping(const CudaMapping&) = delete;
  CudaMapping& operator=(const CudaMapping&) = delete;
  ~CudaMapping() { gst_buffer_unmap(buffer_.get(), &map_); }

  [[nodiscard]] const Buffer& memory() const { return *memory_; }
  /// The end of what others have queued for this memory; null if they have waited for it themselves.
  EventPtr earlier_work();
  /// Makes the memory's next user come after `done`, by waiting here if there is no other way.
  void publish(const Event& done);

 private:
  Ref<GstBuffer> buffer_;
  GstMapInfo map_{};
  std::unique_ptr<Buffer> memory_;
  std::unique_ptr<Queue> stream_;
};

/// A CUDA device in a context that the pipeline's other CUDA elements can use too.
class CudaBridge {
 public:
  /// Takes the pipeline's context if it is on `chosen`, or with `any_device` on any usable GPU. Otherwise it
  /// gives the pipeline the primary context of `chosen`. Null without GStreamer's CUDA library.
  static std::shared_ptr<const CudaBridge> join(GstElement* element, const DeviceInfo& chosen,
                                                bool any_device);

  CudaBridge(std::shared_ptr<Device> device, Ref<GstObject> context)
      : device_(std::move(device)), context_(std::move(context)) {}

  [[nodiscard]] const std::shared_ptr<Device>& device() const { return device_; }
  /// Answers a query for the CUDA context, and no other.
  bool answer(GstQuery* query) const;

  /// Whether kernels can use these as they are. CUDAMemory of another context has to be copied.
  [[nodiscard]] bool can_map(GstBuffer* buffer) const;
  [[nodiscard]] bool can_use(GstBufferPool* pool) const;
  [[nodiscard]] Ref<GstBufferPool> make_pool() const;

 private:
  [[nodiscard]] bool is_same_context(GstObject* other) const;

  std::shared_ptr<Device> device_;
  Ref<GstObject> context_;  ///< A GstCudaContext.
};

}  // namespace gpufilters
