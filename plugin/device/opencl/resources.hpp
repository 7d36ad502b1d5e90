// The objects that an OpenCL device hands out.
#pragma once

#include "device/device.hpp"
#include "device/opencl/driver.hpp"

namespace gpufilters::opencl {

class ClEvent final : public Event {
 public:
  ClEvent(ContextPtr context, cl::Event event) : context_(std::move(context)), event_(std::move(event)) {}

  void wait() const override;
  [[nodiscard]] bool finished() const override;
  [[nodiscard]] std::chrono::nanoseconds since(const Event& start) const override;
  [[nodiscard]] const cl::Event& handle() const { return event_; }

 private:
  ContextPtr context_;
  cl::Event event_;
};

class ClBuffer final : public Buffer {
 public:
  ClBuffer(const Context& context, cl_mem_flags flags, std::size_t size, void* host_memory);

  [[nodiscard]] const cl::Buffer& handle() const { return buffer_; }

 private:
  cl::Buffer buffer_;
};

inline const cl::Buffer& handle_of(const Buffer& buffer) {
  return static_cast<const ClBuffer&>(buffer).handle();
}

/// A buffer that stays mapped and that no kernel sees: drivers transfer from its pages directly.
class PinnedMemory final : public HostBuffer {
 public:
  PinnedMemory(const Context& context, cl::CommandQueue queue, std::size_t size);
  ~PinnedMemory() override;

  [[nodiscard]] std::byte* data() const override { return static_cast<std::byte*>(data_); }

 private:
  cl::CommandQueue queue_;
  ClBuffer buffer_;
  void* data_ = nullptr;
};

/// An image object. OpenCL 1.2 cannot lay one over a buffer, so showing rows copies them.
class ClImage final : public Image {
 public:
  /// Null if the device has no such image.
  static std::unique_ptr<ClImage> create(const Context& context, const ImageFormat& format);
  ClImage(cl::Image2D image, const ImageFormat& format) : image_(std::move(image)), format_(format) {}

  [[nodiscard]] Argument writable() const override { return *this; }
  [[nodiscard]] std::size_t stride() const override { return format_.row_bytes(); }
  [[nodiscard]] const cl::Image2D& handle() const { return image_; }
  [[nodiscard]] const ImageFormat& format() const { return format_; }

 private:
  cl::Image2D image_;
  ImageFormat format_;
};

class ClKernel final : public Kernel {
 public:
  ClKernel(const Context& context, const cl::Program& program, const char* name);

  [[nodiscard]] int max_group_size() const override { return max_group_size_; }
  [[nodiscard]] cl::Kernel& handle() { return kernel_; }

 private:
  cl::Kernel kernel_;
  int max_group_size_ = 0;
};

}  // namespace gpufilters::opencl
