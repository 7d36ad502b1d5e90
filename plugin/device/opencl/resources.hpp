// The objects that an OpenCL device hands out.
#pragma once

#include "device/device.hpp"
#include "device/opencl/context.hpp"
#include "os/pages.hpp"

namespace gpufilters::opencl {

class ClEvent final : public Event {
 public:
  ClEvent(ContextPtr context, Handle<cl_event> event)
      : context_(std::move(context)), event_(std::move(event)) {}

  void wait() const override;
  [[nodiscard]] bool finished() const override;
  [[nodiscard]] std::chrono::nanoseconds since(const Event& start) const override;
  [[nodiscard]] cl_event handle() const { return event_.get(); }

 private:
  ContextPtr context_;
  Handle<cl_event> event_;
};

class ClBuffer final : public Buffer {
 public:
  ClBuffer(const Context& context, cl_mem_flags flags, std::size_t size, void* host_memory = nullptr);
  /// Over pages that it keeps.
  ClBuffer(const Context& context, os::Pages pages, std::size_t size);

  [[nodiscard]] cl_mem handle() const { return buffer_.get(); }
  [[nodiscard]] void* native() const override { return handle(); }

 private:
  os::Pages pages_;
  Handle<cl_mem> buffer_;
};

inline cl_mem handle_of(const Buffer& buffer) { return static_cast<const ClBuffer&>(buffer).handle(); }

/// A buffer that stays mapped and that no kernel sees: drivers transfer from its pages directly.
class PinnedMemory final : public HostBuffer {
 public:
  PinnedMemory(const Context& context, std::shared_ptr<Queue> queue, std::size_t size);
  ~PinnedMemory() override { unmap(); }

  [[nodiscard]] std::byte* data() const override { return data_; }

 private:
  void unmap() noexcept;

  std::shared_ptr<Queue> queue_;
  ClBuffer buffer_;
  std::byte* data_;
};

/// An image object. OpenCL 1.2 cannot lay one over a buffer, so showing rows copies them.
class ClImage final : public Image {
 public:
  /// Null if the device has no such image.
  static std::unique_ptr<ClImage> create(const Context& context, const ImageFormat& format);
  ClImage(Handle<cl_mem> image, const ImageFormat& format) : image_(std::move(image)), format_(format) {}

  [[nodiscard]] Argument writable() const override { return *this; }
  [[nodiscard]] std::size_t stride() const override { return format_.row_bytes(); }
  [[nodiscard]] cl_mem handle() const { return image_.get(); }
  [[nodiscard]] const ImageFormat& format() const { return format_; }

 private:
  Handle<cl_mem> image_;
  ImageFormat format_;
};

class ClKernel final : public Kernel {
 public:
  ClKernel(const Context& context, cl_program program, const char* name);

  [[nodiscard]] int max_group_size() const override { return max_group_size_; }
  [[nodiscard]] cl_kernel handle() const { return kernel_.get(); }

 private:
  Handle<cl_kernel> kernel_;
  int max_group_size_ = 0;
};

}  // namespace gpufilters::opencl
