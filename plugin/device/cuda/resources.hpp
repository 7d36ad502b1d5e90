// The objects that a CUDA device hands out.
#pragma once

#include <list>

#include "device/cuda/context.hpp"
#include "device/device.hpp"

namespace gpufilters::cuda {

class CudaEvent final : public Event {
 public:
  CudaEvent(ContextPtr context, Timing timing);

  void wait() const override;
  [[nodiscard]] bool finished() const override;
  [[nodiscard]] std::chrono::nanoseconds since(const Event& start) const override;

  const Handle<CUevent> handle;
};

class CudaBuffer final : public Buffer {
 public:
  CudaBuffer(ContextPtr context, std::size_t size);
  CudaBuffer(ContextPtr context, void* borrowed);

  const Handle<CUdeviceptr> address;
};

inline const CUdeviceptr& address_of(const Buffer& buffer) {
  return static_cast<const CudaBuffer&>(buffer).address.get();
}

class PinnedMemory final : public HostBuffer {
 public:
  PinnedMemory(ContextPtr context, std::size_t size);

  [[nodiscard]] std::byte* data() const override { return static_cast<std::byte*>(memory_.get()); }

 private:
  Handle<void*> memory_;
};

/// Texture objects straight over the frames' own memory: loading one copies nothing.
class CudaImage final : public Image {
 public:
  struct Alignment {
    std::size_t start;
    std::size_t stride;
  };

  CudaImage(ContextPtr context, const ImageFormat& format, Alignment alignment);

  [[nodiscard]] bool accepts(const Buffer& buffer, std::size_t offset, std::size_t stride) const override;
  [[nodiscard]] std::size_t preferred_stride() const override;

  void show(CUdeviceptr start, std::size_t stride, CUstream stream);
  [[nodiscard]] const CUtexObject& texture() const { return views_.front().texture.get(); }

 private:
  struct View {
    View(const ContextPtr& context, const CUDA_RESOURCE_DESC& rows, const CUDA_TEXTURE_DESC& sampler);

    CUdeviceptr start;
    std::size_t stride;
    Handle<CUtexObject> texture;
  };

  ContextPtr context_;
  ImageFormat format_;
  Alignment alignment_;
  std::list<View> views_;  ///< The most recently shown first.
};

class CudaKernel final : public Kernel {
 public:
  CudaKernel(std::shared_ptr<const Handle<CUmodule>> module, const char* name);

  [[nodiscard]] int max_group_size() const override { return max_group_size_; }
  [[nodiscard]] CUfunction function() const { return function_; }

 private:
  std::shared_ptr<const Handle<CUmodule>> module_;
  CUfunction function_ = nullptr;
  int max_group_size_ = 0;
};

}  // namespace gpufilters::cuda
