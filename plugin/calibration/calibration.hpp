// Camera calibrations, from the files that the field's tools write. docs/calibration.md has the rules.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace gpufilters {
namespace calibration {
struct Node;
}

struct Calibration {
  /// Where the file names no model, four terms in a list are ambiguous, and any others are a pinhole's.
  enum class Model { Unstated, Ambiguous, Pinhole, Fisheye };

  Model model = Model::Unstated;
  std::array<double, 4> camera{};  ///< fx, fy, cx, cy: finite, with fx and fy above 0.
  double skew = 0;
  std::vector<double> distortion{};  ///< Finite, in OpenCV's order: at most 14, or 4 for a fisheye.
  int width = 0;                     ///< Both are 0 if the file gives no size.
  int height = 0;

  bool operator==(const Calibration&) const = default;
};

/// Its message is valid UTF-8, and says what is wrong and what to do.
class CalibrationError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  CalibrationError(int line, const std::string& cause)  // A line of 0 is none.
      : std::runtime_error((line > 0 ? "Line " + std::to_string(line) + ": " : "") + cause) {}
};

/// A parsed file, which is cheap to copy. Everything here throws a CalibrationError that names the file.
class CalibrationFile {
 public:
  /// Reads the file, unless it is given its bytes. Only a regular file is opened, so no pipe blocks it.
  explicit CalibrationFile(std::string path, std::optional<std::string_view> bytes = {});

  /// `choice` is a camera's key or its number from 0. Empty is the first.
  [[nodiscard]] Calibration camera(const std::string& choice) const;
  [[nodiscard]] CalibrationError error(const std::string& cause) const;

 private:
  std::string path_;
  std::shared_ptr<const calibration::Node> root_;
};

}  // namespace gpufilters
