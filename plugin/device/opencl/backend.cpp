#include "device/opencl/backend.hpp"

#include "device/built_programs.hpp"
#include "device/host_pages.hpp"
#include "device/opencl/discovery.hpp"
#include "device/opencl/host_views.hpp"
#include "device/opencl/pocl_cache.hpp"
#include "device/opencl/program.hpp"
#include "device/opencl/queue.hpp"
#include "device/opencl/resources.hpp"
#include "os/signal_keeper.hpp"

namespace gpufilters::opencl {
namespace {

class ClDevice final : public Device {
 public:
  ClDevice(DeviceInfo info, const cl::Device& device)
      : Device(std::move(info)),
        context_(std::make_shared<Context>(device, this->info())),
        mapping_queue_(make_queue(context_, Timing::Off)) {}

  [[nodiscard]] bool lost() const override { return context_->lost; }
  [[nodiscard]] Native native() const override { return {context_->handle(), context_->device()}; }

  std::unique_ptr<Queue> create_queue(Timing timing) override { return make_queue(context_, timing); }

  std::unique_ptr<Buffer> allocate(std::size_t size) override {
    refuse_if_too_large(size);
    return std::make_unique<ClBuffer>(*context_, context_->allocating_now(), size);
  }

  std::unique_ptr<HostBuffer> allocate_pinned(std::size_t size) override {
    return std::make_unique<PinnedMemory>(*context_, mapping_queue_, size);
  }

  std::unique_ptr<Buffer> allocate_shared(std::size_t size) override {
    refuse_if_too_large(size);
    // A processor works in any memory, and is faster in our huge pages. Mali copies all but its driver's own.
    if (info().shape == Shape::Cpu) return std::make_unique<ClBuffer>(*context_, require_pages(size), size);
    return std::make_unique<ClBuffer>(*context_, CL_MEM_ALLOC_HOST_PTR, size);
  }

  std::shared_ptr<const Buffer> borrow_host_memory(const std::byte* memory, std::size_t size) override {
    if (info().shape != Shape::Cpu || !info().shares_host_memory) return nullptr;
    return host_views_->borrow(memory, size, [&] {
      return std::make_unique<ClBuffer>(*context_, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, size,
                                        const_cast<std::byte*>(memory));
    });
  }

  std::unique_ptr<Image> create_image(const ImageFormat& format) override {
    if (!info().has_images) return nullptr;
    return attempt("allocate an image", [&] { return ClImage::create(*context_, format); });
  }

  std::unique_ptr<Kernel> create_kernel(const Program& program, const char* name) override {
    const auto built = programs_.get(
        program.source, [&] { return std::make_shared<cl::Program>(build(*context_, info(), program)); });
    return attempt("load a kernel",
                   [&] { return std::make_unique<ClKernel>(context_->device, *built, name); });
  }

  /// PoCL compiles for each size of group as it meets it. The CPU shape has only one.
  void warm(Kernel& kernel, std::span<const std::size_t> sizes) override {
    if (info().shape != Shape::Cpu || !context_->runs_on_pocl) return;
    attempt("compile a kernel", [&] {
      static_cast<ClKernel&>(kernel).launch_idle(*context_, *create_queue(Timing::Off), sizes);
    });
  }

 private:
  /// NVIDIA's driver would take any size, and fail only at first use.
  void refuse_if_too_large(std::size_t size) const {
    const auto ask_for_most = [&] { return context_->device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(); };
    if (size > attempt("describe a device", ask_for_most)) fail(CL_INVALID_BUFFER_SIZE, "allocate memory");
  }

  ContextPtr context_;
  std::shared_ptr<Queue> mapping_queue_;
  std::shared_ptr<HostViews> host_views_ = std::make_shared<HostViews>();
  BuiltPrograms<cl::Program> programs_;
};

}  // namespace

Survey survey() { return discover().survey; }

std::shared_ptr<Device> open(const DeviceInfo& info) {
  const Discovery found = discover();
  if (info.index >= std::ssize(found.handles) || found.survey.devices[info.index].name != info.name) {
    throw DeviceError("The OpenCL device " + info.name + " has disappeared. Check its driver with clinfo.");
  }
  if (is_pocl(info.platform)) repair_pocl_cache();
  const os::SignalKeeper signals;
  return std::make_shared<ClDevice>(info, found.handles[info.index]);
}

std::unique_ptr<Buffer> borrow_memory(void* memory) {
  return std::make_unique<ClBuffer>(static_cast<cl_mem>(memory));
}

}  // namespace gpufilters::opencl
