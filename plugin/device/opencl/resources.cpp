#include "device/opencl/resources.hpp"

#include <algorithm>

namespace gpufilters::opencl {

void ClEvent::wait() const {
  cl_event event = handle();
  context_->check_work(driver().clWaitForEvents(1, &event), "finish a frame");
}

bool ClEvent::finished() const {
  const auto status =
      query<cl_int>("finish a frame", driver().clGetEventInfo, handle(), CL_EVENT_COMMAND_EXECUTION_STATUS);
  context_->check_work(std::min(status, CL_SUCCESS), "finish a frame");
  return status == CL_COMPLETE;
}

std::chrono::nanoseconds ClEvent::since(const Event& start) const {
  const auto end_of = [](cl_event event) {
    return std::chrono::nanoseconds(
        query<cl_ulong>("time its work", driver().clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END));
  };
  return std::max(end_of(handle()) - end_of(static_cast<const ClEvent&>(start).handle()), {});
}

ClBuffer::ClBuffer(const Context& context, cl_mem_flags flags, std::size_t size, void* host_memory)
    : buffer_(opencl::create("allocate memory", driver().clCreateBuffer, context.handle.get(), flags, size,
                             host_memory)) {}

// Intel's drivers copy unless the size is whole cache lines.
ClBuffer::ClBuffer(const Context& context, os::Pages pages, std::size_t size)
    : ClBuffer(context, CL_MEM_USE_HOST_PTR, (size + 63) / 64 * 64, pages.get()) {
  pages_ = std::move(pages);
}

PinnedMemory::PinnedMemory(const Context& context, std::shared_ptr<Queue> queue, std::size_t size)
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

void PinnedMemory::unmap() noexcept {
  if (os::is_forked_from_driver_user()) return;
  try {
    queue_->unmap(buffer_, data_);
  } catch (const DeviceError&) {
    return;  // The mapping goes with the buffer.
  }
  queue_->drain();
}

std::unique_ptr<ClImage> ClImage::create(const Context& context, const ImageFormat& format) {
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = format.width;
  shape.image_height = format.height;
  if (shape.image_width > ask<std::size_t>(context.device, CL_DEVICE_IMAGE2D_MAX_WIDTH) ||
      shape.image_height > ask<std::size_t>(context.device, CL_DEVICE_IMAGE2D_MAX_HEIGHT)) {
    return nullptr;
  }

  cl_image_format wanted{};
  wanted.image_channel_order = format.channels == 1 ? CL_R : format.channels == 2 ? CL_RG : CL_RGBA;
  wanted.image_channel_data_type = format.sample_bytes == 1 ? CL_UNORM_INT8 : CL_UNORM_INT16;
  const auto list_formats = [&](cl_uint room, cl_image_format* formats, cl_uint* count) {
    check(driver().clGetSupportedImageFormats(context.handle.get(), CL_MEM_READ_WRITE, shape.image_type, room,
                                              formats, count),
          "list its image formats");
  };
  cl_uint count = 0;
  list_formats(0, nullptr, &count);
  std::vector<cl_image_format> supported(count);
  if (count > 0) list_formats(count, supported.data(), nullptr);
  if (std::ranges::none_of(supported, [&](const cl_image_format& candidate) {
        return candidate.image_channel_order == wanted.image_channel_order &&
               candidate.image_channel_data_type == wanted.image_channel_data_type;
      })) {
    return nullptr;
  }
  return std::make_unique<ClImage>(
      opencl::create("allocate an image", driver().clCreateImage, context.handle.get(),
                     CL_MEM_READ_WRITE | context.allocating_now(), &wanted, &shape, nullptr),
      format);
}

ClKernel::ClKernel(const Context& context, cl_program program, const char* name)
    : kernel_(create("load a kernel", driver().clCreateKernel, program, name)) {
  const auto limit = query<std::size_t>("load a kernel", driver().clGetKernelWorkGroupInfo, handle(),
                                        context.device, CL_KERNEL_WORK_GROUP_SIZE);
  const auto sides = ask<std::vector<std::size_t>>(context.device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  max_group_size_ = static_cast<int>(std::min({limit, sides.at(0), sides.at(1)}));
}

}  // namespace gpufilters::opencl
