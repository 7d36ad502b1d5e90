// Finds devices, chooses one, and shares it among everyone in the process who chose the same.
#pragma once

#include <functional>
#include <memory>

#include "device/device.hpp"

namespace gpufilters {

struct DeviceRequest {
  Backend backend = Backend::Auto;
  DeviceType type = DeviceType::Any;
  int index = -1;  ///< -1 takes the best.
};

/// Starts the driver of `backend`, which is not Auto.
Survey survey(Backend backend);

/// `backend`, or for Auto what GST_GPUFILTERS_BACKEND says. Throws if that names no back end.
Backend effective_backend(Backend backend);

/// Auto takes CUDA, else an OpenCL GPU, else any OpenCL device. The error says what was tried.
DeviceInfo choose_device(const DeviceRequest& request);

/// Calls `start` with the chosen device. If that throws DeviceError, and neither back end nor index is
/// forced, it goes on to the next best. Returns what the user should be warned of, if anything.
std::string start_on_best_device(const DeviceRequest& request,
                                 const std::function<void(const DeviceInfo&)>& start);

/// Devices stay open, with their programs, until the process ends or they are lost. They obey a changed
/// `shares_host_memory`, and OpenCL's a changed `shape`, so that one kind can stand in for another.
std::shared_ptr<Device> open_device(const DeviceInfo& info);

}  // namespace gpufilters
