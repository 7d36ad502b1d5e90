// Keeps calls out of drivers that cannot answer them any more.
#pragma once

#include <optional>

#include "device/device_info.hpp"
#include "os/process.hpp"

namespace gpufilters {

inline void refuse_after_fork() {
  if (!os::is_forked_from_driver_user()) return;
  throw DeviceError(
      "This process was made by fork after its parent had opened a device, and no driver works in such a "
      "process. Fork before the first pipeline starts, or start a new program (in Python's multiprocessing, "
      "use the spawn method).");
}

/// Hold one while a driver starts or compiles. Throws if the process is forked or exiting.
class DriverGuard {
 public:
  DriverGuard() {
    refuse_after_fork();
    if (delay_.emplace().came_too_late())
      throw DeviceError("The program is exiting, so no device is started.");
  }

 private:
  std::optional<os::ExitDelay> delay_;
};

}  // namespace gpufilters
