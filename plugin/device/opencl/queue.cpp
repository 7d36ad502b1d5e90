#include "device/opencl/queue.hpp"

#include <array>
#include <atomic>

#include "device/opencl/resources.hpp"

namespace gpufilters::opencl {
namespace {

struct SetArgument {
  cl_int operator()(const Buffer* buffer) const {
    return (*this)(buffer != nullptr ? handle_of(*buffer) : nullptr);
  }
  cl_int operator()(const Image* image) const {
    return (*this)(static_cast<const ClImage*>(image)->handle());
  }
  cl_int operator()(cl_mem memory) const {
    return (*this)(std::as_bytes(std::span<const cl_mem>(&memory, 1)));
  }
  cl_int operator()(std::span<const std::byte> bytes) const {
    return driver().clSetKernelArg(kernel, index, bytes.size(), bytes.data());
  }

  cl_kernel kernel;
  cl_uint index;
};

using Triple = std::array<std::size_t, 3>;

Triple triple(int x, int y) { return {static_cast<std::size_t>(x), static_cast<std::size_t>(y), 1}; }

class ClQueue final : public Queue {
 public:
  ClQueue(ContextPtr context, Timing timing)
      : context_(std::move(context)),
        queue_(create("create a queue", driver().clCreateCommandQueue, context_->handle.get(),
                      context_->device, timing == Timing::On ? CL_QUEUE_PROFILING_ENABLE : 0)) {}
  ClQueue(const ClQueue&) = delete;
  ~ClQueue() override { take_transfer(); }

  void upload(const Buffer& target, const std::byte* source, std::size_t size) override {
    transfer("upload a frame", driver().clEnqueueWriteBuffer, handle_of(target), CL_FALSE, 0, size, source);
  }

  void download(std::byte* target, const Buffer& source, std::size_t size) override {
    transfer("download a frame", driver().clEnqueueReadBuffer, handle_of(source), CL_FALSE, 0, size, target);
  }

  void copy(const Buffer& target, const Buffer& source, std::size_t size) override {
    enqueue("copy a frame", driver().clEnqueueCopyBuffer, handle_of(source), handle_of(target), 0, 0, size);
  }

  void clear(const Buffer& target, std::size_t size) override {
    const cl_uchar zero = 0;
    enqueue("clear memory", driver().clEnqueueFillBuffer, handle_of(target), &zero, sizeof zero, 0, size);
  }

  std::byte* map(const Buffer& shared, std::size_t size, HostAccess access) override {
    const cl_map_flags flags = access == HostAccess::Write ? CL_MAP_READ | CL_MAP_WRITE : CL_MAP_READ;
    take_transfer();
    cl_int result = CL_SUCCESS;
    void* mapped = driver().clEnqueueMapBuffer(queue_.get(), handle_of(shared), CL_FALSE, flags, 0, size, 0,
                                               nullptr, nullptr, &result);
    check(result, "map a frame");
    return static_cast<std::byte*>(mapped);
  }

  void unmap(const Buffer& shared, std::byte* mapped) override {
    enqueue("unmap a frame", driver().clEnqueueUnmapMemObject, handle_of(shared), mapped);
  }

  bool show_rows(Image& image, const Buffer& source, std::size_t offset, std::size_t stride) override {
    const auto& target = static_cast<const ClImage&>(image);
    const ImageFormat& format = target.format();
    // A GPU's driver copies into an image several times slower than a kernel does.
    if (!context_->is_cpu || stride != format.row_bytes() || offset % (stride / format.width) != 0)
      return false;
    enqueue("load an image", driver().clEnqueueCopyBufferToImage, handle_of(source), target.handle(), offset,
            Triple{}.data(), triple(format.width, format.height).data());
    return true;
  }

  void show_written(Image&) override {}

  void launch(Kernel& kernel, const Grid& grid, std::initializer_list<Argument> arguments) override {
    SetArgument set{static_cast<ClKernel&>(kernel).handle(), 0};
    for (const Argument& argument : arguments) {
      check(std::visit(set, argument.value), "set a kernel's argument");
      ++set.index;
    }
    const Extent group = grid.group_size;
    enqueue("launch a kernel", driver().clEnqueueNDRangeKernel, set.kernel, 2, nullptr,
            triple(group.x * grid.groups.x, group.y * grid.groups.y).data(), triple(group.x, group.y).data());
  }

  EventPtr record(Timing timing) override {
    Handle<cl_event> end = take_transfer();
    if (!end || timing == Timing::On) {
      cl_event marker = nullptr;
      check(driver().clEnqueueMarkerWithWaitList(queue_.get(), 0, nullptr, &marker), "record an event");
      end.reset(marker);
    }
    auto event = std::make_shared<ClEvent>(context_, std::move(end));
    check(driver().clFlush(queue_.get()), "start its work");
    return event;
  }

  void wait_for(const Event& event) override {
    take_transfer();
    cl_event earlier = static_cast<const ClEvent&>(event).handle();
    check(driver().clEnqueueBarrierWithWaitList(queue_.get(), 1, &earlier, nullptr), "order its work");
  }

  void drain() noexcept override { driver().clFinish(queue_.get()); }

  void* native() override { return queue_.get(); }

 private:
  /// With no events.
  template <typename Function, typename... Arguments>
  void enqueue(const char* action, Function function, Arguments... arguments) {
    take_transfer();
    check(function(queue_.get(), arguments..., 0, nullptr, nullptr), action);
  }

  /// Keeps its event for `record`. On NVIDIA's driver a marker would wait for other queues' kernels.
  template <typename Function, typename... Arguments>
  void transfer(const char* action, Function function, Arguments... arguments) {
    take_transfer();
    cl_event end = nullptr;
    check(function(queue_.get(), arguments..., 0, nullptr, &end), action);
    latest_transfer_ = end;
  }

  Handle<cl_event> take_transfer() { return Handle<cl_event>(latest_transfer_.exchange(nullptr)); }

  ContextPtr context_;
  Handle<cl_command_queue> queue_;
  std::atomic<cl_event> latest_transfer_ = nullptr;  ///< Owned. Null once any command has followed it.
};

}  // namespace

std::unique_ptr<Queue> make_queue(ContextPtr context, Timing timing) {
  return std::make_unique<ClQueue>(std::move(context), timing);
}

}  // namespace gpufilters::opencl
