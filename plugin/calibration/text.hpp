// From a file to text that a parser can take. Everything here throws CalibrationError.
#pragma once

#include <string>
#include <string_view>

namespace gpufilters::calibration {

/// Opens nothing but a regular file. One that is too large is cut, and `decoded` refuses it.
std::string bytes_of_file(const std::string& path);

/// Valid UTF-8 that is not blank. It has no byte-order mark, null, carriage return or no-break space.
std::string decoded(std::string_view bytes);

}  // namespace gpufilters::calibration
