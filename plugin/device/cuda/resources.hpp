// The objects that a CUDA device hands out.
#pragma once

#include <array>
#include <list>
#include <mutex>
#include <vector>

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

/// Takes its events back when nobody holds them. Recording one again does not disturb the work that was made
/// to wait for it. Thread-safe.
class EventPool : public std::enable_shared_from_this<EventPool> {
 public:
  std::shared_ptr<CudaEvent> take(const ContextPtr& context, Timing timing);

 private:
  std::mutex mutex_;
  std::array<std::vector<std::unique_ptr<CudaEvent>>, 2> spare_;  ///< For each Timing.
};

class CudaBuffer : public Buffer {
 public:
  CudaBuffer(ContextPtr context, std::size_t size);
  CudaBuffer(ContextPtr context, void* borrowed);

  [[nodiscard]] void* native() const override { return reinterpret_cast<void*>(address.get()); }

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

/// Pinned memory that kernels address. An integrated GPU does so at its full speed.
class SharedBuffer final : public CudaBuffer {
 public:
  SharedBuffer(const ContextPtr& context, std::unique_ptr<PinnedMemory> memory);

  const std::unique_ptr<PinnedMemory> host;
};

/// Texture objects straight over the rows that it shows, which copies nothing.
class CudaImage final : public Image {
 public:
  struct Alignment {
    std::size_t start;
    std::size_t stride;
  };

  CudaImage(ContextPtr context, const ImageFormat& format, Alignment alignment);

  [[nodiscard]] Argument writable() const override { return own_; }
  [[nodiscard]] std::size_t stride() const override;

  /// False if the rows are not aligned for a texture.
  bool show(CUdeviceptr start, std::size_t stride, CUstream stream);
  void show_own(CUstream stream) { show(address_of(own_), stride(), stream); }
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
  CudaBuffer own_;
  std::list<View> views_;  ///< The most recently shown first.
};

class CudaKernel final : public Kernel {
 public:
  CudaKernel(std::shared_ptr<const Handle<CUmodule>> module, const char* name);

  [[nodiscard]] int max_group_size() const override { return max_group_size_; }
  [[nodiscard]] CUfunction function() const { return function_; }
  /// Whether it waits for the kernel before it by itself: see await_earlier_kernels.
  [[nodiscard]] bool may_start_early() const { return GPUFILTERS_CUDA_STARTS_EARLY && architecture_ >= 90; }

 private:
  std::shared_ptr<const Handle<CUmodule>> module_;
  CUfunction function_ = nullptr;
  int max_group_size_ = 0;
  int architecture_ = 0;  ///< Of the PTX that it was made from.
};

}  // namespace gpufilters::cuda
