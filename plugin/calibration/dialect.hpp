#pragma once

#include <string>
#include <string_view>

namespace gpufilters::calibration {

/// Respells what JSON and OpenCV's YAML have and libyaml refuses. Numbers and line numbers stay as they are.
std::string as_standard_yaml(std::string_view text);

}  // namespace gpufilters::calibration
