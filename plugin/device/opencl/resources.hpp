// The memory and kernels that an OpenCL device hands out.
#pragma once

#include <algorithm>

#include "device/device.hpp"
#include "device/opencl/context.hpp"
#include "os/pages.hpp"

namespace gpufilters::opencl {

class ClBuffer final : public Buffer {
 public:
  ClBuffer(const Context& context, cl_mem_flags flags, std::size_t size, void* host_memory = nullptr)
      : buffer_(attempt("allocate memory",
                        [&] { return cl::Buffer(context.handle, flags, size, host_memory); })) {}
  explicit ClBuffer(cl_mem someones)
      : buffer_(attempt("use your memory", [&] { return cl::Buffer(someones, true); })) {}
  /// Over pages that it keeps. Intel's drivers copy unless the size is whole cache lines.
  ClBuffer(const Context& context, os::Pages pages, std::size_t size)
      : ClBuffer(context, CL_MEM_USE_HOST_PTR, (size + 63) / 64 * 64, pages.get()) {
    pages_ = std::move(pages);
  }

  [[nodiscard]] const cl::Buffer& handle() const { return buffer_; }
  [[nodiscard]] void* native() const override { return buffer_(); }

 private:
  os::Pages pages_;
  cl::Buffer buffer_;
};

inline const cl::Buffer& handle_of(const Buffer& buffer) {
  return static_cast<const ClBuffer&>(buffer).handle();
}

/// A buffer that stays mapped and that no kernel sees: drivers transfer from its pages directly.
class PinnedMemory final : public HostBuffer {
 public:
  PinnedMemory(const Context& context, std::shared_ptr<Queue> queue, std::size_t size)
      : queue_(std::move(queue)),
        buffer_(context, CL_MEM_ALLOC_HOST_PTR, size),
        data_(queue_->map(buffer_, size, HostAccess::Write)) {
    try {
      queue_->finish();
    } catch (const DeviceError&) {
      unmap();
      throw;
    }
  }
  ~PinnedMemory() override { unmap(); }

  [[nodiscard]] std::byte* data() const override { return data_; }

 private:
  void unmap() noexcept {
    if (os::is_forked_from_driver_user()) return;
    try {
      queue_->unmap(buffer_, data_);
    } catch (const DeviceError&) {
      return;  // The mapping goes with the buffer.
    }
    queue_->drain();
  }

  std::shared_ptr<Queue> queue_;
  ClBuffer buffer_;
  std::byte* data_;
};

/// An image object. OpenCL 1.2 cannot lay one over a buffer, so showing rows copies them.
class ClImage final : public Image {
 public:
  /// Null if the device has no such image. Throws cl::Error.
  static std::unique_ptr<ClImage> create(const Context& context, const ImageFormat& format) {
    if (std::cmp_greater(format.width, context.device.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>()) ||
        std::cmp_greater(format.height, context.device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>()))
      return nullptr;
    const cl_channel_order order = format.channels == 1 ? CL_R : format.channels == 2 ? CL_RG : CL_RGBA;
    const cl_channel_type type = format.sample_bytes == 1 ? CL_UNORM_INT8 : CL_UNORM_INT16;
    std::vector<cl::ImageFormat> supported;
    context.handle.getSupportedImageFormats(CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, &supported);
    const auto found = std::ranges::find_if(supported, [&](const cl::ImageFormat& candidate) {
      return candidate.image_channel_order == order && candidate.image_channel_data_type == type;
    });
    return found == supported.end() ? nullptr : std::make_unique<ClImage>(context, *found, format);
  }
  ClImage(const Context& context, const cl::ImageFormat& samples, const ImageFormat& format)
      : image_(context.handle, CL_MEM_READ_WRITE | context.allocating_now(), samples, format.width,
               format.height),
        format_(format) {}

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
  /// Throws cl::Error.
  ClKernel(const cl::Device& device, const cl::Program& program, const char* name) : kernel_(program, name) {
    const auto limit = kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
    const auto sides = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
    max_group_size_ = static_cast<int>(std::min({limit, sides.at(0), sides.at(1)}));
  }

  [[nodiscard]] int max_group_size() const override { return max_group_size_; }
  [[nodiscard]] cl::Kernel& handle() { return kernel_; }

  /// See DEFINE_KERNEL. Waits for it.
  void launch_idle(const Context& context, Queue& queue, std::span<const std::size_t> sizes) {
    const std::array<std::byte, kMostArgumentBytes> zeros{};
    cl::Image2D image;
    for (cl_uint i = 0; i < sizes.size(); ++i) {
      if (sizes[i] == kImageArgument && image() == nullptr)
        image = cl::Image2D(context.handle, CL_MEM_READ_WRITE, {CL_RGBA, CL_UNORM_INT8}, 1, 1);
      if (sizes[i] == kImageArgument)
        kernel_.setArg(i, image);
      else
        kernel_.setArg(i, sizes[i] == kBufferArgument ? sizeof(cl_mem) : sizes[i], zeros.data());
    }
    // Before version 6, PoCL loads a kernel again for each grid that is wider than the last, and can abort if
    // two such copies run at once. This is the widest grid that it compiles alike.
    constexpr std::size_t kWidestGrid = 65534;
    cl::CommandQueue(static_cast<cl_command_queue>(queue.native()), true)
        .enqueueNDRangeKernel(kernel_, cl::NullRange, {kWidestGrid, 1, 1}, {1, 1, 1});
    queue.finish();
  }

 private:
  cl::Kernel kernel_;
  int max_group_size_ = 0;
};

}  // namespace gpufilters::opencl
