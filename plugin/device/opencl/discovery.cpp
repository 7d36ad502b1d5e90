#include "device/opencl/discovery.hpp"

#include <algorithm>
#include <fstream>
#include <mutex>
#include <utility>

#include "device/device.hpp"
#include "device/opencl/context.hpp"
#include "device/opencl/pocl_cache.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/library.hpp"
#include "os/signal_keeper.hpp"

namespace gpufilters::opencl {
namespace {

namespace fs = std::filesystem;

/// Some drivers end a name with several nulls.
std::string unpadded(const std::string& name) { return name.c_str(); }

/// Null if the device has all that the kernels need.
const char* shortcoming_of(const cl::Device& device) {
  if (!device.getInfo<CL_DEVICE_AVAILABLE>()) return "its driver says that it is not available";
  if (!device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>()) return "its driver has no compiler";
  if (!device.getInfo<CL_DEVICE_ENDIAN_LITTLE>()) return "it is big-endian";
  const auto language = device.getInfo<CL_DEVICE_OPENCL_C_VERSION>();
  if (language.starts_with("OpenCL C 1.0") || language.starts_with("OpenCL C 1.1"))
    return "it lacks OpenCL C 1.2";
  if (device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() < 20 << 10) return "it has under 20 KiB of local memory";
  if (device.getInfo<CL_DEVICE_PROFILE>().starts_with("FULL_PROFILE")) return nullptr;

  // The full profile promises the rest.
  const auto extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  const auto lacks = [&](const char* extension) { return extensions.find(extension) == std::string::npos; };
  if (lacks("cles_khr_int64")) return "it lacks 64-bit integers";
  if (lacks("cl_khr_global_int32_base_atomics") || lacks("cl_khr_global_int32_extended_atomics") ||
      lacks("cl_khr_local_int32_base_atomics") || lacks("cl_khr_local_int32_extended_atomics")) {
    return "it lacks 32-bit atomics";
  }
  if (device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>() < kMostArgumentBytes)
    return "it allows a kernel too few bytes of arguments";
  if ((device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_ROUND_TO_NEAREST) == 0)
    return "its floats round toward zero";
  return nullptr;
}

DeviceInfo describe(const cl::Device& device, const std::string& platform, int index) {
  const auto bits = device.getInfo<CL_DEVICE_TYPE>();
  const DeviceType type = (bits & CL_DEVICE_TYPE_GPU) != 0   ? DeviceType::Gpu
                          : (bits & CL_DEVICE_TYPE_CPU) != 0 ? DeviceType::Cpu
                                                             : DeviceType::Accelerator;
  // Mesa's processor device runs a group's threads in vector lanes, as a GPU does, and cuts long loops short.
  const Shape shape = type == DeviceType::Cpu && platform != "rusticl" ? Shape::Cpu : Shape::Gpu;
  cl_bool shares_host_memory = CL_FALSE;
  device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &shares_host_memory);
  return as_pretended({.backend = Backend::OpenCl,
                       .index = index,
                       .type = type,
                       .name = unpadded(device.getInfo<CL_DEVICE_NAME>()),
                       .platform = platform,
                       .memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                       .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
                       .has_images = device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != CL_FALSE,
                       .shares_host_memory = shares_host_memory != CL_FALSE,
                       .shape = shape});
}

/// Asking for platforms or devices fails where there is none.
template <typename T, typename Fill>
std::vector<T> list(Fill fill) try {
  std::vector<T> all;
  fill(&all);
  return all;
} catch (const cl::Error&) {
  return {};
}

/// The loader passes over a driver that does not load, and says nothing.
std::vector<std::string> unloadable_drivers() {
  const std::string chosen = os::variable("OCL_ICD_VENDORS");
  const fs::path vendors = chosen.empty() ? "/etc/OpenCL/vendors" : chosen;
  std::vector<fs::path> files = os::entries_of(vendors);
  files.push_back(vendors);
  std::ranges::sort(files);

  std::vector<std::string> notes;
  for (const fs::path& file : files) {
    std::string library;
    std::string why_not;
    if (file.extension() != ".icd" || !std::getline(std::ifstream(file), library) ||
        os::Library::load(library, &why_not))
      continue;
    notes.push_back("The driver in " + file.string() + " did not load: " + why_not + ".");
  }
  return notes;
}

std::string why_empty(const std::string& platform) {
  const std::string fact = "The driver " + platform + " offers no device";
  if (platform == "rusticl")
    return fact + ": it uses only the GPUs that RUSTICL_ENABLE names, such as radeonsi or iris.";
  return fact + (is_pocl(platform) ? ": set POCL_CACHE_DIR to a folder that can be written." : ".");
}

void add_devices(const cl::Platform& platform, Discovery& found) {
  const auto name =
      unpadded(attempt("describe a driver", [&] { return platform.getInfo<CL_PLATFORM_NAME>(); }));
  const auto devices = list<cl::Device>([&](auto* all) { platform.getDevices(CL_DEVICE_TYPE_ALL, all); });
  if (devices.empty()) found.survey.notes.push_back(why_empty(name));
  for (const cl::Device& device : devices) {
    try {
      const int index = static_cast<int>(found.handles.size());
      DeviceInfo info = attempt("describe a device", [&] { return describe(device, name, index); });
      if (const char* shortcoming = attempt("describe a device", [&] { return shortcoming_of(device); })) {
        found.survey.notes.push_back(info.name + " (" + name + ") is left out: " + shortcoming + ".");
        continue;
      }
      found.survey.devices.push_back(std::move(info));
      found.handles.push_back(device);
    } catch (const DeviceError& error) {
      found.survey.notes.push_back("A device of " + name + " is left out: " + error.what());
    }
  }
}

}  // namespace

Discovery discover() {
  if (!driver().problem.empty()) return {{{}, driver().problem}, {}};

  // Drivers start inside these calls, and not all of them can do that on two threads at once.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const os::SignalKeeper signals;
  static bool has_started = false;
  const auto spare_cache = std::exchange(has_started, true) ? nullptr : offer_pocl_a_spare_cache();

  Discovery found;
  for (const cl::Platform& platform : list<cl::Platform>([](auto* all) { cl::Platform::get(all); })) {
    try {
      add_devices(platform, found);
    } catch (const DeviceError& error) {
      found.survey.notes.emplace_back(error.what());  // One broken driver must not hide the others.
    }
  }
  static const auto* const unloadable = new std::vector(unloadable_drivers());
  found.survey.notes.insert(found.survey.notes.end(), unloadable->begin(), unloadable->end());
  if (found.handles.empty()) {
    found.survey.problem =
        "no OpenCL 1.2 device was found; install pocl-opencl-icd to run on the CPU, or the GPU's driver "
        "(intel-opencl-icd, rocm-opencl-icd or nvidia-opencl-icd).";
  }
  return found;
}

}  // namespace gpufilters::opencl
