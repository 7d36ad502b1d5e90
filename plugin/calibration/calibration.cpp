#include "calibration/calibration.hpp"

#include <glib.h>

#include <algorithm>
#include <optional>
#include <tuple>

#include "calibration/formats.hpp"
#include "calibration/text.hpp"
#include "calibration/values.hpp"

namespace gpufilters {
namespace calibration {
namespace {

using Names = std::span<const std::string_view>;

// Of several keys for one thing, the first that the file has counts.
constexpr std::string_view kCameraKeys[] = {"camera_matrix", "K", "M1"};
constexpr std::string_view kDistortionKeys[] = {"distortion_coefficients", "dist_coeffs", "dist_coeff", "D",
                                                "D1"};
constexpr std::string_view kModelKeys[] = {"distortion_model", "fisheye_model"};
constexpr std::string_view kImageSideKeys[] = {"image_width", "image_height"};
constexpr std::string_view kSideKeys[] = {"width", "height"};
constexpr std::string_view kResolutionKeys[] = {"camera_resolution"};
constexpr std::string_view kOmnidirectionalKeys[] = {"xi"};

constexpr std::string_view kFisheyeModels[] = {"equidistant", "fisheye", "1", "1.", "1.0", "true"};
constexpr std::string_view kPinholeModels[] = {
    "plumb_bob", "rational_polynomial", "pinhole", "0", "0.", "0.0", "false"};
constexpr std::string_view kUnstatedModels[] = {"", "none", "null", "~"};

CalibrationError fault_in(const Node& value, const std::string& cause, const char* remedy) {
  return {value.line, value.key + " " + cause + ". " + remedy};
}

Document document_of(std::string_view text) {
  std::vector<std::string_view> keys;
  for (const Names names :
       std::initializer_list<Names>{kCameraKeys, kDistortionKeys, kModelKeys, kImageSideKeys, kSideKeys,
                                    kResolutionKeys, kOmnidirectionalKeys})
    keys.insert(keys.end(), names.begin(), names.end());
  Document document(keys);

  const std::string_view start = text.substr(text.find_first_not_of(" \t\n"));
  if (start.starts_with("# oST version") || start.starts_with("# Camera intrinsics\n\n[image]"))
    throw CalibrationError("This is ROS's INI format. Use its YAML file, such as the ost.yaml beside it.");
  const bool is_xml = start.starts_with('<') && !start.starts_with("<<");
  (is_xml ? read_xml : read_yaml)(text, document);
  return document;
}

const Node* find_first(const Document& document, Names keys) {
  for (const std::string_view key : keys)
    if (const Node* value = document.find(key)) return value;
  return nullptr;
}

const Node& required(const Document& document, Names keys) {
  if (const Node* value = find_first(document, keys)) return *value;
  std::string others;
  for (const std::string_view key : keys.subspan(1))
    others += (others.empty() ? "" : ", ") + std::string(key);
  throw CalibrationError("There is no " + std::string(keys[0]) +
                         ". Put it at the top level, under that key or one of these: " + others + ".");
}

std::array<double, 4> camera_of(const Node& value) {
  const std::vector<double> m = matrix_of(value).numbers;
  if (m.size() != 9) {
    throw fault_in(value, "has " + std::to_string(m.size()) + " numbers, and a camera matrix has 9",
                   "Write fx, 0, cx, 0, fy, cy, 0, 0, 1, with no decimal comma.");
  }
  if (m[0] <= 0 || m[4] <= 0)
    throw fault_in(value, "has a focal length that is not above 0", "Calibrate the camera.");
  if (m[3] != 0 || m[6] != 0 || m[7] != 0 || m[8] != 1) {
    throw fault_in(value, "is not a camera matrix of the form fx, 0, cx, 0, fy, cy, 0, 0, 1",
                   "If it is stored column by column, transpose it.");
  }
  return {m[0], m[4], m[2], m[5]};
}

/// Empty if the value names no model.
std::optional<bool> is_fisheye_model(const Node& value) {
  const std::string model = word_of(value);
  g_autofree char* lower_case = g_ascii_strdown(model.c_str(), -1);
  const auto is_among = [&](Names names) {
    return std::ranges::count(names, std::string_view(lower_case)) > 0;
  };
  if (is_among(kUnstatedModels)) return std::nullopt;
  if (is_among(kFisheyeModels) || is_among(kPinholeModels)) return is_among(kFisheyeModels);
  throw fault_in(value, "is \"" + model + "\", a model that is not supported",
                 "Calibrate with plumb_bob, rational_polynomial or equidistant.");
}

bool is_fisheye(const Document& document) {
  if (const Node* xi = find_first(document, kOmnidirectionalKeys)) {
    throw fault_in(*xi, "belongs to the omnidirectional model, which is not supported",
                   "Calibrate with the pinhole or fisheye model.");
  }
  std::optional<bool> verdict;
  for (const std::string_view key : kModelKeys) {
    const Node* value = document.find(key);
    const std::optional<bool> stated = value ? is_fisheye_model(*value) : std::nullopt;
    if (!stated) continue;
    if (verdict && verdict != stated)
      throw fault_in(*value, "contradicts distortion_model", "Remove the wrong one.");
    verdict = stated;
  }
  return verdict.value_or(false);
}

std::vector<double> distortion_of(const Node& value, bool is_fisheye) {
  Matrix matrix = matrix_of(value);
  if (matrix.doubtful_comma_line) {
    throw CalibrationError(matrix.doubtful_comma_line,
                           value.key +
                               " seems to have a decimal comma. Write decimal points, and put a space after "
                               "each comma that parts two numbers.");
  }
  if (!matrix.is_vector)
    throw fault_in(value, "has several rows and columns", "Give it one camera's terms in one row.");
  std::vector<double>& terms = matrix.numbers;
  const std::size_t most_terms = is_fisheye ? 4 : 8;
  while (terms.size() > most_terms && terms.back() == 0) terms.pop_back();
  if (terms.size() > most_terms && is_fisheye) {
    throw fault_in(value, "has terms past the fourth, which the fisheye model lacks",
                   "Check the model that the file names.");
  }
  if (terms.size() > most_terms) {
    throw fault_in(value, "has terms past the eighth, of a model that is not supported",
                   "Calibrate without the thin prism and tilted models.");
  }
  return std::move(terms);
}

std::pair<int, int> checked_size(int width, int height, const Node& value) {
  if ((width == 0) != (height == 0))
    throw CalibrationError(value.line, "One side of the image is 0. Give both its width and its height.");
  return {width, height};
}

std::pair<int, int> size_of(const Document& document) {
  const Node* lone_side = nullptr;
  for (const Names keys : {Names(kImageSideKeys), Names(kSideKeys)}) {
    const Node* width = document.find(keys[0]);
    const Node* height = document.find(keys[1]);
    if (width && height) {
      const int columns = pixel_counts_of(*width, 1)[0];
      return checked_size(columns, pixel_counts_of(*height, 1)[0], *width);
    }
    if (!lone_side) lone_side = width ? width : height;
  }
  if (const Node* resolution = find_first(document, kResolutionKeys)) {
    const std::vector<int> sides = pixel_counts_of(*resolution, 2);
    return checked_size(sides[0], sides[1], *resolution);
  }
  if (lone_side)
    throw fault_in(*lone_side, "is only one side of the image", "Give both image_width and image_height.");
  return {0, 0};
}

Calibration calibration_of(const Document& document) {
  Calibration result;
  result.camera = camera_of(required(document, kCameraKeys));
  result.is_fisheye = is_fisheye(document);
  result.distortion = distortion_of(required(document, kDistortionKeys), result.is_fisheye);
  std::tie(result.width, result.height) = size_of(document);
  return result;
}

}  // namespace
}  // namespace calibration

Calibration parse_calibration(std::string_view text) {
  return calibration::calibration_of(calibration::document_of(calibration::decoded(text)));
}

Calibration read_calibration(const std::string& path) {
  try {
    return parse_calibration(calibration::bytes_of_file(path));
  } catch (const CalibrationError& error) {
    g_autofree char* name = g_filename_display_name(path.c_str());
    throw CalibrationError(std::string("Calibration file \"") + name + "\": " + error.what());
  }
}

}  // namespace gpufilters
