#pragma once

#include "device/device_info.hpp"

namespace gpufilters {

enum class Aim { Check, Prepare };

/// Runs the trials on `device`, and prints a line for each. False if one fails, or under Check if one
/// differs.
bool run_trials(const DeviceInfo& device, Aim aim);

}  // namespace gpufilters
