#include "device/opencl/backend.hpp"

#include <cstdlib>
#include <map>
#include <mutex>

#include "device/opencl/pocl_cache.hpp"
#include "device/opencl/program.hpp"
#include "device/opencl/queue.hpp"
#include "device/opencl/resources.hpp"
#include "os/signal_keeper.hpp"

namespace gpufilters::opencl {
namespace {

struct Found {
  cl::Device device;
  DeviceInfo info;
};

bool can_run_kernels(const cl::Device& device) {
  const std::string language = query<CL_DEVICE_OPENCL_C_VERSION>(device);
  const bool has_long = query<CL_DEVICE_PROFILE>(device) == "FULL_PROFILE" ||
                        query<CL_DEVICE_EXTENSIONS>(device).find("cles_khr_int64") != std::string::npos;
  constexpr cl_ulong kLocalMemoryNeeded = 20 << 10;
  return has_long && query<CL_DEVICE_LOCAL_MEM_SIZE>(device) >= kLocalMemoryNeeded &&
         query<CL_DEVICE_AVAILABLE>(device) != 0 && query<CL_DEVICE_COMPILER_AVAILABLE>(device) != 0 &&
         query<CL_DEVICE_ENDIAN_LITTLE>(device) != 0 && !language.starts_with("OpenCL C 1.0") &&
         !language.starts_with("OpenCL C 1.1");
}

DeviceInfo describe(const cl::Device& device, const std::string& platform, int index) {
  const cl_device_type bits = query<CL_DEVICE_TYPE>(device);
  const DeviceType type = (bits & CL_DEVICE_TYPE_GPU) != 0   ? DeviceType::Gpu
                          : (bits & CL_DEVICE_TYPE_CPU) != 0 ? DeviceType::Cpu
                                                             : DeviceType::Accelerator;
  // Lets contributors without a GPU run the kernel shapes and the transfers of one.
  const char* setting = std::getenv("GST_GPUFILTERS_ACT_AS_GPU");
  const bool act_as_gpu = setting != nullptr && *setting != '\0' && std::string_view(setting) != "0";
  return {.backend = Backend::OpenCl,
          .index = index,
          .type = type,
          .name = query<CL_DEVICE_NAME>(device),
          .platform = platform,
          .memory = query<CL_DEVICE_GLOBAL_MEM_SIZE>(device),
          .compute_units = static_cast<int>(query<CL_DEVICE_MAX_COMPUTE_UNITS>(device)),
          .has_images = query<CL_DEVICE_IMAGE_SUPPORT>(device) != 0,
          .shares_host_memory = !act_as_gpu && query<CL_DEVICE_HOST_UNIFIED_MEMORY>(device) != 0,
          .shape = type == DeviceType::Cpu && !act_as_gpu ? Shape::Cpu : Shape::Gpu};
}

std::vector<Found> find_devices() {
  // Drivers start inside these calls, and not all of them can do that on two threads at once.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const os::SignalKeeper signals;

  static std::once_flag cache_prepared;
  std::call_once(cache_prepared, prepare_pocl_cache);

  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);  // With no driver installed this fails and leaves the list empty.
  std::vector<Found> found;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) {
      try {
        if (!can_run_kernels(device)) continue;
        found.push_back(
            {device, describe(device, query<CL_PLATFORM_NAME>(platform), static_cast<int>(found.size()))});
      } catch (const DeviceError&) {
        continue;  // One broken driver must not hide the others.
      }
    }
  }
  return found;
}

class ClDevice final : public Device {
 public:
  ClDevice(DeviceInfo info, const cl::Device& device)
      : Device(std::move(info)),
        context_(std::make_shared<Context>(device, this->info())),
        mapping_queue_(make_command_queue(*context_)) {}

  [[nodiscard]] bool lost() const override { return context_->lost; }

  std::unique_ptr<Queue> create_queue() override { return make_queue(context_); }

  std::unique_ptr<Buffer> allocate(std::size_t size) override {
    // NVIDIA's driver would take any size here, and fail only at first use.
    if (size > query<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(context_->device))
      check(CL_INVALID_BUFFER_SIZE, "allocate memory");
    return std::make_unique<ClBuffer>(*context_, context_->allocating_now(), size, nullptr);
  }

  std::unique_ptr<HostBuffer> allocate_pinned(std::size_t size) override {
    return std::make_unique<PinnedMemory>(*context_, mapping_queue_, size);
  }

  std::unique_ptr<Buffer> wrap_host_memory(std::byte* memory, std::size_t size) override {
    return std::make_unique<ClBuffer>(*context_, CL_MEM_USE_HOST_PTR, size, memory);
  }

  std::unique_ptr<Image> create_image(const ImageFormat& format) override {
    return info().has_images ? ClImage::create(*context_, format) : nullptr;
  }

  std::unique_ptr<Kernel> create_kernel(const Program& program, const char* name) override {
    const std::scoped_lock lock(mutex_);
    auto built = programs_.find(program.opencl_source);
    if (built == programs_.end())
      built = programs_.emplace(program.opencl_source, build(*context_, info(), program)).first;
    return std::make_unique<ClKernel>(*context_, built->second, name);
  }

 private:
  ContextPtr context_;
  cl::CommandQueue mapping_queue_;
  std::mutex mutex_;
  std::map<std::string, cl::Program, std::less<>> programs_;  ///< By their text.
};

}  // namespace

Survey survey() {
  Survey result;
  for (Found& found : find_devices()) result.devices.push_back(std::move(found.info));
  if (result.devices.empty()) {
    result.problem =
        "no OpenCL 1.2 device was found; install pocl-opencl-icd to run on the CPU, or the GPU's driver "
        "(intel-opencl-icd, mesa-opencl-icd or nvidia-opencl-icd).";
  }
  return result;
}

std::shared_ptr<Device> open(const DeviceInfo& info) {
  const std::vector<Found> found = find_devices();
  if (info.index >= std::ssize(found)) {
    throw DeviceError("The OpenCL device " + info.name + " has disappeared. Check its driver with clinfo.");
  }
  const os::SignalKeeper signals;
  return std::make_shared<ClDevice>(info, found[info.index].device);
}

}  // namespace gpufilters::opencl
