#include "device/device_info.hpp"

#include "os/environment.hpp"

namespace gpufilters {

DeviceInfo as_pretended(DeviceInfo info) {
  const std::string role = os::variable("GST_GPUFILTERS_ACT_AS_GPU");
  if (role.empty() || role == "0") return info;
  info.shape = Shape::Gpu;
  info.shares_host_memory = role == "integrated";
  return info;
}

}  // namespace gpufilters
