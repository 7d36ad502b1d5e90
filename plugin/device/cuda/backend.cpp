#include "device/cuda/backend.hpp"

#include <array>
#include <map>
#include <mutex>

#include "device/built_programs.hpp"
#include "device/cuda/gl_bridge.hpp"
#include "device/cuda/queue.hpp"
#include "device/cuda/resources.hpp"

namespace gpufilters::cuda {
namespace {

constexpr const char* kQuery = "describe a device";

CUdevice device_at(int index) {
  CUdevice device = 0;
  check(driver().cuDeviceGet(&device, index), kQuery);
  return device;
}

int attribute(CUdevice device, CUdevice_attribute which) {
  int value = 0;
  check(driver().cuDeviceGetAttribute(&value, which, device), kQuery);
  return value;
}

DeviceInfo describe(int index) {
  const CUdevice device = device_at(index);
  std::array<char, 256> name{};
  check(driver().cuDeviceGetName(name.data(), name.size(), device), kQuery);
  std::size_t memory = 0;
  check(driver().cuDeviceTotalMem(&memory, device), kQuery);
  return as_pretended({.backend = Backend::Cuda,
                       .index = index,
                       .type = DeviceType::Gpu,
                       .name = name.data(),
                       .platform = "NVIDIA CUDA",
                       .memory = memory,
                       .compute_units = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                       .has_images = true,
                       .shares_host_memory = attribute(device, CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0});
}

int architecture_of(CUdevice device) {
  return attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
         attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

class CudaDevice final : public Device {
 public:
  CudaDevice(DeviceInfo info, ContextPtr context)
      : Device(std::move(info)), context_(std::move(context)), device_(device_at(this->info().index)) {}

  [[nodiscard]] const ContextPtr& context() const { return context_; }
  [[nodiscard]] Native native() const override { return {context_->handle(), nullptr}; }
  [[nodiscard]] bool lost() const override { return context_->lost(); }

  std::unique_ptr<Queue> create_queue(Timing) override { return make_queue(context_); }

  std::unique_ptr<Buffer> allocate(std::size_t size) override {
    return std::make_unique<CudaBuffer>(context_, size);
  }

  std::unique_ptr<HostBuffer> allocate_pinned(std::size_t size) override {
    return std::make_unique<PinnedMemory>(context_, size);
  }

  std::unique_ptr<Buffer> allocate_shared(std::size_t size) override {
    return std::make_unique<SharedBuffer>(context_, std::make_unique<PinnedMemory>(context_, size));
  }

  std::unique_ptr<Image> create_image(const ImageFormat& format) override {
    if (format.width > attribute(device_, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH) ||
        format.height > attribute(device_, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT)) {
      return nullptr;
    }
    const CudaImage::Alignment alignment{
        .start = static_cast<std::size_t>(attribute(device_, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT)),
        .stride = static_cast<std::size_t>(attribute(device_, CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT))};
    return std::make_unique<CudaImage>(context_, format, alignment);
  }

  /// cuCtxSynchronize and cuCtxRecordEvent would end anyone's capture of a graph. A free waits just the same.
  void await_all_users() override { const CudaBuffer freed(context_, 1); }

  void require_compiler() const override { require_nvrtc(); }

  std::unique_ptr<Kernel> create_kernel(const Program& program, const char* name) override {
    const auto load = [&](std::string_view binary) {
      return std::make_shared<Handle<CUmodule>>(context_, "load its kernels", driver().cuModuleUnload,
                                                driver().cuModuleLoadData, binary.data());
    };
    const auto module =
        program.cuda_binary.empty()
            ? modules_.get(program.source, [&] { return load(compile(program, architecture_of(device_))); })
            : modules_.get(program.cuda_binary, [&] { return load(program.cuda_binary); });
    return std::make_unique<CudaKernel>(module, name);
  }

 private:
  ContextPtr context_;
  CUdevice device_;
  BuiltPrograms<Handle<CUmodule>> modules_;
};

const CudaDevice& as_cuda(const Device& device) { return static_cast<const CudaDevice&>(device); }

/// The one Device of a context, for as long as anyone holds it.
std::shared_ptr<Device> device_for(const ContextPtr& context, const DeviceInfo& info) {
  struct Known {
    std::mutex mutex;
    std::map<std::pair<CUcontext, bool>, std::weak_ptr<Device>> devices;
  };
  static auto* const known = new Known;  // Never destroyed, as the registry that holds the devices.

  const std::scoped_lock lock(known->mutex);
  std::erase_if(known->devices, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<Device>& entry = known->devices[{context->handle(), info.shares_host_memory}];
  if (auto device = entry.lock(); device && !device->lost()) return device;

  auto device = std::make_shared<CudaDevice>(info, context);
  entry = device;
  return device;
}

}  // namespace

Survey survey() {
  if (!driver().problem.empty()) return {{}, driver().problem};
  try {
    int count = 0;
    check(driver().cuDeviceGetCount(&count), "list its devices");
    Survey found;
    for (int index = 0; index < count; ++index) {
      const int architecture = architecture_of(device_at(index));
      if (architecture >= GPUFILTERS_OLDEST_CUDA_ARCHITECTURE) {
        found.devices.push_back(describe(index));
      } else {
        found.notes.push_back(describe(index).name + " is left out: its architecture, " +
                              std::to_string(architecture) + ", is older than this build's.");
      }
    }
    if (found.devices.empty()) {
      found.problem = "no GPU of architecture " + std::to_string(GPUFILTERS_OLDEST_CUDA_ARCHITECTURE) +
                      " or newer; for an older one, install nvidia-opencl-icd.";
    }
    return found;
  } catch (const DeviceError& error) {
    return {{}, error.what()};
  }
}

std::shared_ptr<Device> open(const DeviceInfo& info) {
  const CUdevice device = device_at(info.index);
  const BesideCaptures exemption;
  CUcontext primary = nullptr;
  check(driver().cuDevicePrimaryCtxRetain(&primary, device), "open the device");
  const std::shared_ptr<void> owner(primary, [device](void*) { driver().cuDevicePrimaryCtxRelease(device); });
  return device_for(std::make_shared<Context>(primary, owner), info);
}

std::shared_ptr<Device> adopt(void* context, std::shared_ptr<void> owner) {
  const auto adopted = std::make_shared<Context>(static_cast<CUcontext>(context), std::move(owner));
  CUdevice handle = 0;
  adopted->call(kQuery, driver().cuCtxGetDevice, &handle);
  int index = 0;
  while (device_at(index) != handle) ++index;
  return device_for(adopted, describe(index));
}

bool is_stream_of(const Device& device, void* stream) {
  const Context& context = *as_cuda(device).context();
  CUcontext owner = nullptr;
  context.call("use the application's stream", driver().cuStreamGetCtx, static_cast<CUstream>(stream),
               &owner);
  return owner == context.handle();
}

std::unique_ptr<Buffer> borrow_memory(const Device& device, void* address) {
  return std::make_unique<CudaBuffer>(as_cuda(device).context(), address);
}

std::unique_ptr<Queue> borrow_stream(const Device& device, void* stream) {
  return make_queue(as_cuda(device).context(), static_cast<CUstream>(stream));
}

std::unique_ptr<GlBridge> bridge_to_current_gl(const Device& device) {
  return make_gl_bridge(as_cuda(device).context(), device_at(device.info().index));
}

}  // namespace gpufilters::cuda
