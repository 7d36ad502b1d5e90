// Camera calibrations, from the files that OpenCV and ROS write. docs/calibration.md has the rules.
#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace gpufilters {

struct Calibration {
  bool is_fisheye = false;
  std::array<double, 4> camera{};  ///< fx, fy, cx, cy: finite, with fx and fy above 0.
  std::vector<double> distortion;  ///< Finite, in OpenCV's order: at most 8, or 4 for a fisheye.
  int width = 0;                   ///< Both are 0 if the file gives no size.
  int height = 0;

  bool operator==(const Calibration&) const = default;
};

/// Its message is valid UTF-8, and says what is wrong and what to do.
class CalibrationError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  CalibrationError(int line, const std::string& cause)
      : std::runtime_error("Line " + std::to_string(line) + ": " + cause) {}
};

/// `text` is a file's bytes: YAML, JSON or XML. Throws CalibrationError.
Calibration parse_calibration(std::string_view text);

/// Throws a CalibrationError that also names the file. Only a regular file is opened, so no pipe blocks it.
Calibration read_calibration(const std::string& path);

}  // namespace gpufilters
