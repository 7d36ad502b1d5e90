#include "device/registry.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <tuple>

#include "device/cuda/backend.hpp"
#include "device/driver_guard.hpp"
#include "device/opencl/backend.hpp"

namespace gpufilters {
namespace {

bool has_type(const DeviceInfo& device, DeviceType type) {
  return type == DeviceType::Any || device.type == type;
}

/// Higher is better: a GPU, then one with its own memory, then the earlier in the driver's order.
auto rank(const DeviceInfo& device) {
  return std::tuple(device.type == DeviceType::Gpu, device.type == DeviceType::Accelerator,
                    !device.shares_host_memory, -device.index);
}

std::string describe(const std::vector<DeviceInfo>& devices) {
  std::string list;
  for (const DeviceInfo& device : devices) {
    list += (list.empty() ? "" : ", ") + std::to_string(device.index) + ": " + device.name + " (" +
            name_of(device.type) + ")";
  }
  return list;
}

DeviceInfo pick(const std::vector<DeviceInfo>& matching, int index) {
  if (index < 0) return *std::ranges::max_element(matching, {}, rank);
  const auto found = std::ranges::find(matching, index, &DeviceInfo::index);
  if (found != matching.end()) return *found;
  throw DeviceError("There is no " + std::string(name_of(matching.front().backend)) + " device with index " +
                    std::to_string(index) +
                    ". Set device-index to -1 or to one of these: " + describe(matching) + ".");
}

}  // namespace

Survey survey(Backend backend) {
  const DriverGuard guard;
  return backend == Backend::Cuda ? cuda::survey() : opencl::survey();
}

Backend effective_backend(Backend backend) {
  const char* setting = std::getenv("GST_GPUFILTERS_BACKEND");
  if (backend != Backend::Auto || setting == nullptr || *setting == '\0') return backend;
  for (const Backend known : {Backend::Auto, Backend::Cuda, Backend::OpenCl}) {
    if (std::string_view(setting) == name_of(known)) return known;
  }
  throw DeviceError("GST_GPUFILTERS_BACKEND is \"" + std::string(setting) +
                    "\". Set it to auto, cuda or opencl.");
}

DeviceInfo choose_device(const DeviceRequest& request) {
  const Backend wanted = effective_backend(request.backend);
  std::string tried;
  for (const Backend backend : {Backend::Cuda, Backend::OpenCl}) {
    if (wanted != Backend::Auto && wanted != backend) continue;
    const Survey found = survey(backend);
    std::vector<DeviceInfo> matching = found.devices;
    std::erase_if(matching, [&](const DeviceInfo& device) { return !has_type(device, request.type); });
    if (!matching.empty()) return pick(matching, request.index);

    tried += backend == Backend::Cuda ? " CUDA: " : " OpenCL: ";
    tried += found.devices.empty()
                 ? found.problem
                 : "no device of type " + std::string(name_of(request.type)) + " among " +
                       describe(found.devices) + "; change device-type or install its driver.";
  }
  throw DeviceError("No usable device." + tried);
}

std::shared_ptr<Device> open_device(const DeviceInfo& info) {
  struct Registry {
    std::mutex mutex;
    std::vector<std::shared_ptr<Device>> devices;
  };
  // Never destroyed: drivers may be gone by the time static destructors run.
  static auto* const registry = new Registry;

  const DriverGuard guard;
  const std::scoped_lock lock(registry->mutex);
  std::erase_if(registry->devices, [](const auto& device) { return device->lost(); });
  for (const auto& device : registry->devices) {
    if (device->info() == info) return device;
  }
  return registry->devices.emplace_back(info.backend == Backend::Cuda ? cuda::open(info)
                                                                      : opencl::open(info));
}

}  // namespace gpufilters
