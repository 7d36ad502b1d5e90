// The parsers. Each takes decoded text, and throws CalibrationError.
#pragma once

#include <string_view>

#include "calibration/document.hpp"

namespace gpufilters::calibration {

/// Also reads JSON. In a build without libyaml, it only throws.
void read_yaml(std::string_view text, Document& document);

void read_xml(std::string_view text, Document& document);

}  // namespace gpufilters::calibration
