#include "device/opencl/queue.hpp"

#include "device/opencl/resources.hpp"

namespace gpufilters::opencl {
namespace {

struct SetArgument {
  cl_int operator()(const Buffer* buffer) const {
    return buffer != nullptr ? kernel.setArg(index, handle_of(*buffer)) : kernel.setArg(index, cl::Buffer());
  }
  cl_int operator()(const Image* image) const {
    return kernel.setArg(index, static_cast<const ClImage*>(image)->handle());
  }
  cl_int operator()(std::span<const std::byte> bytes) const {
    return kernel.setArg(index, bytes.size(), bytes.data());
  }

  cl::Kernel& kernel;
  cl_uint index;
};

class ClQueue final : public Queue {
 public:
  explicit ClQueue(ContextPtr context)
      : context_(std::move(context)), queue_(make_command_queue(*context_)) {}

  void upload(const Buffer& target, const std::byte* source, std::size_t size) override {
    check(queue_.enqueueWriteBuffer(handle_of(target), CL_FALSE, 0, size, source), "upload a frame");
  }

  void download(std::byte* target, const Buffer& source, std::size_t size) override {
    check(queue_.enqueueReadBuffer(handle_of(source), CL_FALSE, 0, size, target), "download a frame");
  }

  void copy(const Buffer& target, const Buffer& source, std::size_t size) override {
    check(queue_.enqueueCopyBuffer(handle_of(source), handle_of(target), 0, 0, size), "copy a frame");
  }

  void clear(const Buffer& target, std::size_t size) override {
    check(queue_.enqueueFillBuffer(handle_of(target), cl_uchar{0}, 0, size), "clear memory");
  }

  bool show_rows(Image& image, const Buffer& source, std::size_t offset, std::size_t stride) override {
    const auto& target = static_cast<const ClImage&>(image);
    const ImageFormat& format = target.format();
    // A GPU's driver copies into an image several times slower than a kernel does.
    if (!context_->is_cpu || stride != format.row_bytes() || offset % (stride / format.width) != 0)
      return false;
    const cl::array<std::size_t, 3> region = {static_cast<std::size_t>(format.width),
                                              static_cast<std::size_t>(format.height), 1};
    check(queue_.enqueueCopyBufferToImage(handle_of(source), target.handle(), offset, {0, 0, 0}, region),
          "load an image");
    return true;
  }

  void show_written(Image&) override {}

  void launch(Kernel& kernel, const Grid& grid, std::initializer_list<Argument> arguments) override {
    SetArgument set{static_cast<ClKernel&>(kernel).handle(), 0};
    for (const Argument& argument : arguments) {
      check(std::visit(set, argument.value), "set a kernel's argument");
      ++set.index;
    }
    const cl::NDRange group(grid.group_size.x, grid.group_size.y);
    const cl::NDRange all(group[0] * grid.groups.x, group[1] * grid.groups.y);
    check(queue_.enqueueNDRangeKernel(set.kernel, cl::NullRange, all, group), "launch a kernel");
  }

  EventPtr record(Timing) override {
    cl::Event marker;
    check(queue_.enqueueMarkerWithWaitList(nullptr, &marker), "record an event");
    check(queue_.flush(), "start its work");
    return std::make_shared<ClEvent>(context_, std::move(marker));
  }

  void wait_for(const Event& event) override {
    const std::vector<cl::Event> events = {static_cast<const ClEvent&>(event).handle()};
    check(queue_.enqueueBarrierWithWaitList(&events), "order its work");
  }

  void drain() noexcept override { queue_.finish(); }

 private:
  ContextPtr context_;
  cl::CommandQueue queue_;
};

}  // namespace

cl::CommandQueue make_command_queue(const Context& context) {
  cl_int result = CL_SUCCESS;
  cl::CommandQueue queue(context.handle, context.device, CL_QUEUE_PROFILING_ENABLE, &result);
  check(result, "create a queue");
  return queue;
}

std::unique_ptr<Queue> make_queue(ContextPtr context) {
  return std::make_unique<ClQueue>(std::move(context));
}

}  // namespace gpufilters::opencl
