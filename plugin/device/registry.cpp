#include "device/registry.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <tuple>

#include "device/cuda/backend.hpp"
#include "device/driver_guard.hpp"
#include "device/opencl/backend.hpp"
#include "device/unused_gpus.hpp"
#include "os/environment.hpp"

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
  if (index < 0) return matching.front();
  const auto found = std::ranges::find(matching, index, &DeviceInfo::index);
  if (found != matching.end()) return *found;
  throw DeviceError("There is no " + std::string(name_of(matching.front().backend)) + " device with index " +
                    std::to_string(index) +
                    ". Set device-index to -1 or to one of these: " + describe(matching) + ".");
}

std::vector<DeviceInfo> best_first(const Survey& found, DeviceType type) {
  std::vector<DeviceInfo> matching = found.devices;
  std::erase_if(matching, [type](const DeviceInfo& device) { return !has_type(device, type); });
  std::ranges::sort(matching, std::greater{}, rank);
  return matching;
}

std::string notes_of(const Survey& found) {
  std::string text;
  for (const std::string& note : found.notes) text += " " + note;
  return text;
}

/// Only the first time in a process.
std::string hint_of_unused_gpus() {
  static std::atomic<bool> was_given = false;
  if (was_given.exchange(true)) return {};
  const std::string advice = advice_on_unused_gpus();
  if (advice.empty()) return {};
  return "The filters run on the processor, though this machine has a GPU. " + advice +
         notes_of(survey(Backend::Cuda)) + notes_of(survey(Backend::OpenCl)) +
         " Set device-type=cpu to stay on the processor without this warning.";
}

std::string why_none(Backend backend, const Survey& found, DeviceType type) {
  const std::string reason = found.devices.empty() ? found.problem
                                                   : "no device of type " + std::string(name_of(type)) +
                                                         " among " + describe(found.devices) +
                                                         "; change device-type or install its driver.";
  return (backend == Backend::Cuda ? " CUDA: " : " OpenCL: ") + reason + notes_of(found);
}

}  // namespace

Survey survey(Backend backend) {
  const DriverGuard guard;
  return backend == Backend::Cuda ? cuda::survey() : opencl::survey();
}

Backend effective_backend(Backend backend) {
  const std::string setting = os::variable("GST_GPUFILTERS_BACKEND");
  if (backend != Backend::Auto || setting.empty()) return backend;
  for (const Backend known : {Backend::Auto, Backend::Cuda, Backend::OpenCl}) {
    if (setting == name_of(known)) return known;
  }
  throw DeviceError("GST_GPUFILTERS_BACKEND is \"" + setting + "\". Set it to auto, cuda or opencl.");
}

DeviceInfo choose_device(const DeviceRequest& request) {
  const Backend wanted = effective_backend(request.backend);
  std::string tried;
  for (const Backend backend : {Backend::Cuda, Backend::OpenCl}) {
    if (wanted != Backend::Auto && wanted != backend) continue;
    const Survey found = survey(backend);
    const std::vector<DeviceInfo> matching = best_first(found, request.type);
    if (!matching.empty()) return pick(matching, request.index);

    tried += why_none(backend, found, request.type);
  }
  throw DeviceError("No usable device." + tried);
}

std::string start_on_best_device(const DeviceRequest& request,
                                 const std::function<void(const DeviceInfo&)>& start) {
  if (effective_backend(request.backend) != Backend::Auto || request.index >= 0) {
    start(choose_device(request));
    return {};
  }

  std::string failures;
  std::string tried;
  for (const Backend backend : {Backend::Cuda, Backend::OpenCl}) {
    const Survey found = survey(backend);
    tried += why_none(backend, found, request.type);
    for (const DeviceInfo& device : best_first(found, request.type)) {
      const std::string title = std::string(name_of(backend)) + " device " + std::to_string(device.index) +
                                " (" + device.name + ")";
      try {
        start(device);
      } catch (const DeviceError& error) {
        failures += (failures.empty() ? "The " : " The ") + title + " could not be used: " + error.what();
        continue;
      }
      if (!failures.empty()) return failures + " The " + title + " takes its place.";
      return device.type == DeviceType::Cpu && request.type == DeviceType::Any ? hint_of_unused_gpus() : "";
    }
  }
  throw DeviceError(failures.empty() ? "No usable device." + tried : failures);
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
