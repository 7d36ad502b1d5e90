#include "device/cuda/queue.hpp"

#include <optional>

#include "device/cuda/launches.hpp"

namespace gpufilters::cuda {
namespace {

class CudaQueue final : public Queue {
 public:
  explicit CudaQueue(ContextPtr context)
      : stream_(std::move(context), "create a stream", driver().cuStreamDestroy, driver().cuStreamCreate,
                CU_STREAM_NON_BLOCKING) {}
  CudaQueue(ContextPtr context, CUstream borrowed) : stream_(std::move(context), borrowed) {}

  void upload(const Buffer& target, const std::byte* source, std::size_t size) override {
    submit("upload a frame", driver().cuMemcpyHtoDAsync, address_of(target), source, size);
  }

  void download(std::byte* target, const Buffer& source, std::size_t size) override {
    submit("download a frame", driver().cuMemcpyDtoHAsync, target, address_of(source), size);
  }

  void copy(const Buffer& target, const Buffer& source, std::size_t size) override {
    submit("copy a frame", driver().cuMemcpyDtoDAsync, address_of(target), address_of(source), size);
  }

  void clear(const Buffer& target, std::size_t size) override {
    submit("clear memory", driver().cuMemsetD8Async, address_of(target), 0, size);
  }

  std::byte* map(const Buffer& shared, std::size_t, HostAccess) override {
    return static_cast<const SharedBuffer&>(shared).host->data();
  }

  void unmap(const Buffer&, std::byte*) override {}

  bool show_rows(Image& image, const Buffer& source, std::size_t offset, std::size_t stride) override {
    submit_launches();  // They may use a texture that this replaces.
    return static_cast<CudaImage&>(image).show(address_of(source) + offset, stride, stream_.get());
  }

  void show_written(Image& image) override {
    submit_launches();
    static_cast<CudaImage&>(image).show_own(stream_.get());
  }

  void launch(Kernel& kernel, const Grid& grid, std::initializer_list<Argument> arguments) override {
    launches_.add(static_cast<CudaKernel&>(kernel), grid, arguments);
    if (!batch_ || launches_.is_full()) submit_launches();
  }

  EventPtr record(Timing timing) override {
    auto event = events_->take(stream_.context(), timing);
    submit("record an event", driver().cuEventRecord, event->handle.get());
    return event;
  }

  void wait_for(const Event& event) override {
    submit_launches();
    context().call("order its work", driver().cuStreamWaitEvent, stream_.get(),
                   static_cast<const CudaEvent&>(event).handle.get(), 0);
  }

  void drain() noexcept override { context().attempt(driver().cuStreamSynchronize, stream_.get()); }

  void* native() override {
    submit_launches();
    return stream_.get();
  }

  void begin_batch() override { batch_.emplace(context()); }

  void end_batch() override {
    submit_launches();
    batch_.reset();
  }

  void drop_batch() noexcept override {
    launches_.forget();
    batch_.reset();
  }

 private:
  [[nodiscard]] const Context& context() const { return *stream_.context(); }

  void submit_launches() { launches_.submit(stream_.get()); }

  template <typename Function, typename... Arguments>
  void submit(const char* action, Function function, Arguments... arguments) {
    submit_launches();
    context().call(action, function, arguments..., stream_.get());
  }

  Handle<CUstream> stream_;
  Launches launches_{stream_.context()};
  std::optional<Context::Entry> batch_;
  std::shared_ptr<EventPool> events_ = std::make_shared<EventPool>();
};

}  // namespace

std::unique_ptr<Queue> make_queue(ContextPtr context) {
  return std::make_unique<CudaQueue>(std::move(context));
}

std::unique_ptr<Queue> make_queue(ContextPtr context, CUstream borrowed) {
  return std::make_unique<CudaQueue>(std::move(context), borrowed);
}

}  // namespace gpufilters::cuda
