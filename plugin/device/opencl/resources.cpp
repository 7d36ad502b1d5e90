#include "device/opencl/resources.hpp"

#include <algorithm>

#include "os/process.hpp"

namespace gpufilters::opencl {

void ClEvent::wait() const { context_->check_work(event_.wait(), "finish a frame"); }

bool ClEvent::finished() const {
  const cl_int status = query<CL_EVENT_COMMAND_EXECUTION_STATUS>(event_);
  context_->check_work(std::min(status, CL_SUCCESS), "finish a frame");
  return status == CL_COMPLETE;
}

std::chrono::nanoseconds ClEvent::since(const Event& start) const {
  const auto end_of = [](const cl::Event& event) {
    cl_ulong time = 0;
    check(event.getProfilingInfo(CL_PROFILING_COMMAND_END, &time), "time its work");
    return std::chrono::nanoseconds(time);
  };
  return std::max(end_of(event_) - end_of(static_cast<const ClEvent&>(start).event_), {});
}

ClBuffer::ClBuffer(const Context& context, cl_mem_flags flags, std::size_t size, void* host_memory) {
  cl_int result = CL_SUCCESS;
  buffer_ = cl::Buffer(context.handle, CL_MEM_READ_WRITE | flags, size, host_memory, &result);
  check(result, "allocate memory");
}

PinnedMemory::PinnedMemory(const Context& context, cl::CommandQueue queue, std::size_t size)
    : queue_(std::move(queue)), buffer_(context, CL_MEM_ALLOC_HOST_PTR, size, nullptr) {
  cl_int result = CL_SUCCESS;
  data_ = queue_.enqueueMapBuffer(buffer_.handle(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, nullptr,
                                  nullptr, &result);
  check(result, "pin host memory");
}

PinnedMemory::~PinnedMemory() {
  if (os::is_forked_from_driver_user()) return;
  queue_.enqueueUnmapMemObject(buffer_.handle(), data_);
  queue_.finish();
}

std::unique_ptr<ClImage> ClImage::create(const Context& context, const ImageFormat& format) {
  const auto width = static_cast<std::size_t>(format.width);
  const auto height = static_cast<std::size_t>(format.height);
  if (width > query<CL_DEVICE_IMAGE2D_MAX_WIDTH>(context.device) ||
      height > query<CL_DEVICE_IMAGE2D_MAX_HEIGHT>(context.device)) {
    return nullptr;
  }

  const cl::ImageFormat wanted(format.channels == 1   ? CL_R
                               : format.channels == 2 ? CL_RG
                                                      : CL_RGBA,
                               format.sample_bytes == 1 ? CL_UNORM_INT8 : CL_UNORM_INT16);
  std::vector<cl::ImageFormat> supported;
  check(context.handle.getSupportedImageFormats(CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, &supported),
        "list its image formats");
  if (std::ranges::none_of(supported, [&](const cl::ImageFormat& candidate) {
        return candidate.image_channel_order == wanted.image_channel_order &&
               candidate.image_channel_data_type == wanted.image_channel_data_type;
      })) {
    return nullptr;
  }

  cl_int result = CL_SUCCESS;
  cl::Image2D image(context.handle, CL_MEM_READ_WRITE | context.allocating_now(), wanted, width, height, 0,
                    nullptr, &result);
  check(result, "allocate an image");
  return std::make_unique<ClImage>(std::move(image), format);
}

ClKernel::ClKernel(const Context& context, const cl::Program& program, const char* name) {
  cl_int result = CL_SUCCESS;
  kernel_ = cl::Kernel(program, name, &result);
  check(result, "load a kernel");
  std::size_t limit = 0;
  check(kernel_.getWorkGroupInfo(context.device, CL_KERNEL_WORK_GROUP_SIZE, &limit), "load a kernel");
  const std::vector<std::size_t> sides = query<CL_DEVICE_MAX_WORK_ITEM_SIZES>(context.device);
  max_group_size_ = static_cast<int>(std::min({limit, sides.at(0), sides.at(1)}));
}

}  // namespace gpufilters::opencl
