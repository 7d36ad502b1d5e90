#include "calibration/calibration.hpp"

#include <glib.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "calibration/formats.hpp"
#include "calibration/scope.hpp"
#include "os/read_file.hpp"

namespace gpufilters {
namespace calibration {
namespace {

using Model = Calibration::Model;

Model model_of(const Scope& scope) {
  if (const Node* xi = scope.find("xi"))
    throw xi->fault("belongs to the omnidirectional model, which gpuwarp lacks. Calibrate as a fisheye.");
  Model stated = Model::Unstated;
  bool names_projection = false;
  for (const std::string& key : each_of(std::string(kModelKeys) + ' ' + std::string(kVagueModelKeys))) {
    const Node* value = scope.find(key);
    if (!value) continue;
    const bool is_sure = is_among(key, kModelKeys);
    if (is_sure && value->words.size() > 1) throw value->fault("has several values. Give it one.");
    const std::string name = value->words.empty() ? "" : value->words[0];
    const bool is_fisheye = is_among(name, kFisheyeModels) || (is_sure && is_among(name, "1 1. 1.0 true"));
    if (is_fisheye || is_among(name, kPinholeModels) || (is_sure && is_among(name, "0 0. 0.0 false"))) {
      const Model model = is_fisheye ? Model::Fisheye : Model::Pinhole;
      if (std::exchange(stated, model) == (is_fisheye ? Model::Pinhole : Model::Fisheye))
        throw value->fault("contradicts another key that names the model. Remove the wrong one.");
    } else if (is_among(name, kProjectionModels)) {
      names_projection = true;
    } else if (is_sure ? !is_among(name, kUnstatedModels) : is_among(name, kLackingModels)) {
      throw value->fault("is \"" + name +
                         "\", a model that gpuwarp lacks. Calibrate as a pinhole or a fisheye.");
    }
  }
  return stated == Model::Unstated && names_projection ? Model::Pinhole : stated;
}

double number_of(const Node* value) {
  const std::vector numbers = value ? numbers_of(*value) : std::vector{0.0};
  return numbers.size() == 1 ? numbers[0] : throw value->fault("is not one number. Write it like -0.25.");
}

void read_camera(const Scope& scope, Calibration& result) {
  const Node& value = *scope.mark;
  std::vector<double> m = numbers_of(value);
  const bool is_fx = m.size() == 1;
  for (const Names keys : {kFyKeys, kCxKeys, kCyKeys})
    if (const Node* number = is_fx ? scope.find(keys) : nullptr) m.push_back(number_of(number));
  if (is_fx && m.size() != 4) throw value.fault("is not enough. Give fx, fy, cx and cy.");
  if (m.size() == 4 && (is_fx || is_among(value.key, "intrinsics camera_intrinsics")))
    m = {m[0], number_of(scope.find("skew")), m[2], 0, m[1], m[3], 0, 0, 1};
  if (m.size() != 9) throw value.fault("does not have 9 numbers. Look for a missing one or a decimal comma.");
  if (m[0] <= 0 || m[4] <= 0)
    throw value.fault("has a focal length that is not above 0. Calibrate the camera.");
  if (m[3] != 0 || m[6] != 0 || m[7] != 0 || m[8] != 1)
    throw value.fault("is not of the form fx, 0, cx, 0, fy, cy, 0, 0, 1. If it is by columns, transpose it.");
  result.camera = {m[0], m[4], m[2], m[5]};
  result.skew = m[1];
}

/// From a key for each term. Only a fisheye has a k4 and neither p1 nor k6.
void read_named_terms(const Scope& scope, Calibration& result) {
  if (!scope.find(result.model == Model::Fisheye ? "k1 k2" : "k1"))
    throw CalibrationError("There is no distortion_coefficients. Give that key, D or dist, or k1 and k2.");
  if (result.model == Model::Unstated && scope.find("k4") && !scope.find("p1 k6"))
    result.model = Model::Fisheye;
  const Names fisheye_terms = scope.find("k1") ? "k1 k2 k3 k4" : "k2 k3 k4 k5";  // VINS counts from 2.
  for (const std::string& name : each_of(result.model == Model::Fisheye ? fisheye_terms : kPinholeTerms))
    result.distortion.push_back(number_of(scope.find(name)));
  while (result.distortion.size() > 4 && result.distortion.back() == 0) result.distortion.pop_back();
}

void read_distortion(const Scope& scope, Calibration& result) {
  const Node* list = scope.find(kDistortionKeys);
  if (!list && scope.suffix.empty() && !scope.find("d0 d3")) list = scope.find("D1");
  if (!list) return read_named_terms(scope, result);
  std::vector<double>& terms = result.distortion = terms_of(*list);
  if (result.model == Model::Unstated && terms.size() == 4) result.model = Model::Ambiguous;
  const std::size_t most = result.model == Model::Fisheye ? 4 : 14;
  while (terms.size() > most && terms.back() == 0) terms.pop_back();
  if (terms.size() > most) throw list->fault("has more terms than its model. Check the model's name.");
}

int pixels_of(const Node* value) {
  const double number = number_of(value);
  if (number == std::clamp(std::floor(number), 0.0, 1e9)) return static_cast<int>(number);
  throw value->fault("is not a count of pixels. Write it like 1920.");
}

/// How far the optical centre is from the middle of such an image, as a share of its sides.
double offset_in(const Calibration& c, double width, double height) {
  return std::max(std::abs(c.camera[2] / width - 0.5), std::abs(c.camera[3] / height - 0.5));
}

/// Whether the camera is clearly for an image of this size, rather than of the size that it has.
bool rather_fits(const Calibration& c, double width, double height) {
  return offset_in(c, width, height) < std::min(0.1, offset_in(c, c.width, c.height) / 1.5);
}

/// Other things have sizes too, such as a chessboard, so one counts only if the camera could be for it.
void read_size(const Scope& scope, Calibration& c) {
  for (const auto& [first_keys, second_keys, is_sure] : kSizeKeys) {
    const Node* first = scope.find(first_keys);
    const Node* second = scope.find(second_keys);
    std::vector<double> sides;
    try {
      for (const Node* value : {first, second})
        if (value) std::ranges::copy(numbers_of(*value), std::back_inserter(sides));
    } catch (const CalibrationError&) {
      if (is_sure) throw;
    }
    if (sides.size() == 3 && sides[2] <= 4) sides = {sides[1], sides[0]};  // An array's shape.
    const auto is_side = [](double side) { return side == std::clamp(std::floor(side), 1.0, 1e9); };
    if (sides.size() == 2 && std::ranges::all_of(sides, is_side) &&
        offset_in(c, sides[0], sides[1]) < (is_sure ? 4 : 0.4)) {
      c.width = static_cast<int>(sides[0]);
      c.height = static_cast<int>(sides[1]);
      // Scripts save a pair with either side first.
      if (!second && !is_among(first->key, kResolutionKeys) && rather_fits(c, c.height, c.width))
        std::swap(c.width, c.height);
      return;
    }
    const Node* given = first ? first : second;
    if (is_sure && std::ranges::any_of(sides, [](double side) { return std::abs(side) > 32; }))
      throw given->fault("is not a size that the camera fits. Give its image's width and height in pixels.");
  }
}

/// ROS's camera is for the whole sensor, of which a frame is the `roi`, binned.
void read_sensor_part(const Scope& scope, Calibration& c) {
  const Node* roi = scope.find("roi");
  const auto of_roi = [&](const char* key) { return pixels_of(roi->child(key)); };
  const bool is_cropped = roi && roi->child("x_offset") && of_roi("width") > 0 && of_roi("height") > 0;
  const int across = std::max(pixels_of(scope.find("binning_x")), 1);
  const int down = std::max(pixels_of(scope.find("binning_y")), 1);
  // Some drivers state the binning of a camera that was calibrated on binned frames.
  const bool is_binned_already = rather_fits(c, 1.0 * c.width / across, 1.0 * c.height / down);
  if (is_cropped) {
    c.camera[2] -= of_roi("x_offset");
    c.camera[3] -= of_roi("y_offset");
    c.width = of_roi("width");
    c.height = of_roi("height");
  }
  if (std::max(across, down) > 1 && !is_binned_already) {
    const auto [fx, fy, cx, cy] = c.camera;
    c.camera = {fx / across, fy / down, (cx + 0.5) / across - 0.5, (cy + 0.5) / down - 0.5};
    c.skew /= across;
  }
  if (c.width == 0) return;
  c.width = std::max(c.width / across, 1);
  c.height = std::max(c.height / down, 1);
}

}  // namespace
}  // namespace calibration

using namespace calibration;

CalibrationFile::CalibrationFile(std::string path, std::optional<std::string_view> bytes)
    : path_(std::move(path)) {
  try {
    root_ = std::make_shared<Node>(tree_of(bytes ? *bytes : os::read_file(path_, kLargestFile + 1)));
  } catch (const os::FileError& fault) {
    throw error(std::string("It cannot be read: ") + fault.what() + ". Check its path and permissions.");
  } catch (const CalibrationError& fault) {
    throw error(fault.what());
  }
}

Calibration CalibrationFile::camera(const std::string& choice) const try {
  const Scope scope = Scope::of_camera(*root_, choice);
  Calibration result{.model = model_of(scope)};
  for (const auto read : {read_camera, read_distortion, read_size, read_sensor_part}) read(scope, result);
  return result;
} catch (const CalibrationError& fault) {
  throw error(fault.what());
}

CalibrationError CalibrationFile::error(const std::string& cause) const {
  g_autofree char* name = g_filename_display_name(path_.c_str());
  return CalibrationError(std::string("Calibration file \"") + name + "\": " + cause);
}

}  // namespace gpufilters
