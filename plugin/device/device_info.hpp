#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

namespace gpufilters {

/// A device is missing or has failed. The text says what happened and what to do.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Backend { Auto, Cuda, OpenCl };
enum class DeviceType { Any, Gpu, Cpu, Accelerator };

/// How kernels divide their work: many narrow threads in groups, or a few long vector loops.
enum class Shape { Gpu, Cpu };

struct DeviceInfo {
  Backend backend = Backend::Auto;
  int index = 0;  ///< Within its back end.
  DeviceType type = DeviceType::Any;
  std::string name;
  std::string platform;
  std::size_t memory = 0;
  int compute_units = 1;
  bool has_images = false;
  bool shares_host_memory = false;
  Shape shape = Shape::Gpu;

  bool operator==(const DeviceInfo&) const = default;
};

/// `info` as GST_GPUFILTERS_ACT_AS_GPU has it, which lets one device run what other kinds would.
DeviceInfo as_pretended(DeviceInfo info);

/// What one back end finds on this machine.
struct Survey {
  std::vector<DeviceInfo> devices;
  std::string problem;  ///< Why there is no device, and what to install.
  std::vector<std::string>
      notes{};  ///< Each driver that did not load and each device that is left out, with the reason.
};

inline const char* name_of(Backend backend) {
  switch (backend) {
    case Backend::Cuda: return "cuda";
    case Backend::OpenCl: return "opencl";
    default: return "auto";
  }
}

inline const char* name_of(DeviceType type) {
  switch (type) {
    case DeviceType::Gpu: return "gpu";
    case DeviceType::Cpu: return "cpu";
    case DeviceType::Accelerator: return "accelerator";
    default: return "any";
  }
}

}  // namespace gpufilters
