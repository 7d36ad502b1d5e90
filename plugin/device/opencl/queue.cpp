#include "device/opencl/queue.hpp"

#include "device/opencl/resources.hpp"

namespace gpufilters::opencl {
namespace {

class ClEvent final : public Event {
 public:
  ClEvent(ContextPtr context, cl::Event event) : context_(std::move(context)), event_(std::move(event)) {}

  void wait() const override try { event_.wait(); } catch (const cl::Error& error) {
    lose_context(error.err());
  }

  [[nodiscard]] bool finished() const override {
    const cl_int status =
        attempt("finish a frame", [&] { return event_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); });
    if (status < 0) lose_context(status);
    return status == CL_COMPLETE;
  }

  [[nodiscard]] std::chrono::nanoseconds since(const Event& start) const override {
    const auto end_of = [](const ClEvent& event) {
      return std::chrono::nanoseconds(event.event_.getProfilingInfo<CL_PROFILING_COMMAND_END>());
    };
    return attempt("time its work",
                   [&] { return std::max(end_of(*this) - end_of(static_cast<const ClEvent&>(start)), {}); });
  }

  [[nodiscard]] cl_event handle() const { return event_(); }

 private:
  [[noreturn]] void lose_context(cl_int result) const {
    context_->lost = true;
    fail(result, "finish a frame");
  }

  ContextPtr context_;
  cl::Event event_;
};

struct SetArgument {
  void operator()(const Buffer* buffer) const {
    buffer != nullptr ? kernel.setArg(index, handle_of(*buffer)) : kernel.setArg(index, cl::Buffer());
  }
  void operator()(const Image* image) const {
    kernel.setArg(index, static_cast<const ClImage*>(image)->handle());
  }
  void operator()(std::span<const std::byte> bytes) const {
    kernel.setArg(index, bytes.size(), bytes.data());
  }

  cl::Kernel& kernel;
  cl_uint index;
};

class ClQueue final : public Queue {
 public:
  ClQueue(ContextPtr context, Timing timing)
      : context_(std::move(context)),
        queue_(context_->handle, context_->device, timing == Timing::On ? CL_QUEUE_PROFILING_ENABLE : 0) {}
  ~ClQueue() override { take_transfer(); }

  void upload(const Buffer& target, const std::byte* source, std::size_t size) override {
    transfer("upload a frame", [&](cl::Event* end) {
      queue_.enqueueWriteBuffer(handle_of(target), CL_FALSE, 0, size, source, nullptr, end);
    });
  }

  void download(std::byte* target, const Buffer& source, std::size_t size) override {
    transfer("download a frame", [&](cl::Event* end) {
      queue_.enqueueReadBuffer(handle_of(source), CL_FALSE, 0, size, target, nullptr, end);
    });
  }

  void copy(const Buffer& target, const Buffer& source, std::size_t size) override {
    enqueue("copy a frame",
            [&] { queue_.enqueueCopyBuffer(handle_of(source), handle_of(target), 0, 0, size); });
  }

  void clear(const Buffer& target, std::size_t size) override {
    enqueue("clear memory", [&] { queue_.enqueueFillBuffer(handle_of(target), cl_uchar{0}, 0, size); });
  }

  std::byte* map(const Buffer& shared, std::size_t size, HostAccess access) override {
    const cl_map_flags flags = access == HostAccess::Write ? CL_MAP_READ | CL_MAP_WRITE : CL_MAP_READ;
    const auto command = [&] { return queue_.enqueueMapBuffer(handle_of(shared), CL_FALSE, flags, 0, size); };
    return static_cast<std::byte*>(enqueue("map a frame", command));
  }

  void unmap(const Buffer& shared, std::byte* mapped) override {
    enqueue("unmap a frame", [&] { queue_.enqueueUnmapMemObject(handle_of(shared), mapped); });
  }

  bool show_rows(Image& image, const Buffer& source, std::size_t offset, std::size_t stride) override {
    const auto& target = static_cast<const ClImage&>(image);
    const ImageFormat& format = target.format();
    // A GPU's driver copies into an image several times slower than a kernel does.
    if (!context_->is_cpu || stride != format.row_bytes() || offset % (stride / format.width) != 0)
      return false;
    const std::array<std::size_t, 3> region = {std::size_t(format.width), std::size_t(format.height), 1};
    enqueue("load an image",
            [&] { queue_.enqueueCopyBufferToImage(handle_of(source), target.handle(), offset, {}, region); });
    return true;
  }

  void show_written(Image&) override {}

  void launch(Kernel& kernel, const Grid& grid, std::initializer_list<Argument> arguments) override {
    cl::Kernel& handle = static_cast<ClKernel&>(kernel).handle();
    const cl::NDRange group(grid.group_size.x, grid.group_size.y);
    const cl::NDRange all(grid.group_size.x * grid.groups.x, grid.group_size.y * grid.groups.y);
    enqueue("launch a kernel", [&] {
      cl_uint index = 0;
      for (const Argument& argument : arguments) std::visit(SetArgument{handle, index++}, argument.value);
      queue_.enqueueNDRangeKernel(handle, cl::NullRange, all, group);
    });
  }

  EventPtr record(Timing timing) override {
    cl::Event end = take_transfer();
    if (end() == nullptr || timing == Timing::On)
      attempt("record an event", [&] { queue_.enqueueMarkerWithWaitList(nullptr, &end); });
    attempt("start its work", [&] { queue_.flush(); });
    return std::make_shared<ClEvent>(context_, std::move(end));
  }

  void wait_for(const Event& event) override {
    take_transfer();
    // CLHPP takes a vector of events, which would cost an allocation, a retain and a release.
    cl_event earlier = static_cast<const ClEvent&>(event).handle();
    const cl_int result = clEnqueueBarrierWithWaitList(queue_(), 1, &earlier, nullptr);
    if (result != CL_SUCCESS) fail(result, "order its work");
  }

  /// After clFinish, PoCL 6 may still use a queue that has been released since.
  void drain() noexcept override {
    cl::Event end;
    if (context_->runs_on_pocl && clEnqueueMarkerWithWaitList(queue_(), 0, nullptr, &end()) == CL_SUCCESS)
      clWaitForEvents(1, &end());
    else
      clFinish(queue_());
  }

  void* native() override { return queue_(); }

 private:
  template <typename Command>
  std::invoke_result_t<Command> enqueue(const char* action, Command command) {
    take_transfer();
    return attempt(action, command);
  }

  /// Keeps its event for `record`. On NVIDIA's driver a marker would wait for other queues' kernels.
  template <typename Command>
  void transfer(const char* action, Command command) {
    cl::Event end;
    enqueue(action, [&] { command(&end); });
    latest_transfer_ = std::exchange(end(), nullptr);
  }

  cl::Event take_transfer() { return cl::Event(latest_transfer_.exchange(nullptr)); }

  ContextPtr context_;
  cl::CommandQueue queue_;
  std::atomic<cl_event> latest_transfer_ = nullptr;  ///< Owned. Null once any command has followed it.
};

}  // namespace

std::unique_ptr<Queue> make_queue(ContextPtr context, Timing timing) {
  return attempt("create a queue", [&] { return std::make_unique<ClQueue>(std::move(context), timing); });
}

}  // namespace gpufilters::opencl
