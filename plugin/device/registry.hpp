// Finds devices, chooses one, and shares it among everyone in the process who chose the same.
#pragma once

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

/// Devices stay open, with their programs, until the process ends or they are lost. An OpenCL device
/// obeys a changed `shape` and a cleared `shares_host_memory`, so that a CPU can stand in for a GPU.
std::shared_ptr<Device> open_device(const DeviceInfo& info);

}  // namespace gpufilters
