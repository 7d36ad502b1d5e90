// gst-launch-1.0 videotestsrc ! gpuwarp corners="<40,20,300,0,280,239,10,200>" ! autovideosink
#include "filters/warp.hpp"

#include <cmath>

#include "calibration/calibration.hpp"
#include "elements/base/filter_element.hpp"
#include "elements/sampling_properties.hpp"

namespace gpufilters {
namespace {

GType lens_type() {
  return enum_type<LensModel>("GstGpuWarpLens",
                              {{LensModel::Pinhole, "pinhole", "The model of cv::undistort"},
                               {LensModel::Fisheye, "fisheye", "The model of cv::fisheye"}});
}

struct WarpElementSettings : WarpSettings {
  std::string calibration_file;
  bool has_read_file = true;
};

void check_length(const char* name, const std::vector<double>& list, std::size_t wanted) {
  if (list.empty() || list.size() == wanted) return;
  throw IgnoredValue(std::string(name) + " has " + std::to_string(list.size()) +
                     " numbers, and is ignored. Give " + std::to_string(wanted) + ", or none.");
}

void accept_corners(WarpElementSettings& settings) {
  check_length("corners", settings.corners, 8);
  if (!settings.corners.empty() && !settings.from_unit_square())
    throw IgnoredValue(
        "corners are not convex, and are ignored. Give x and y of each, clockwise from the top left.");
  settings.matrix.clear();
}

void accept_matrix(WarpElementSettings& settings) {
  check_length("matrix", settings.matrix, 9);
  if (!settings.matrix.empty() && !settings.inverse_matrix())
    throw IgnoredValue("matrix has no inverse, and is ignored.");
  settings.corners.clear();
}

void accept_camera(WarpElementSettings& settings) {
  check_length("camera", settings.camera, 4);
  if (!settings.camera.empty() && !(settings.camera[0] > 0 && settings.camera[1] > 0))
    throw IgnoredValue("camera is ignored, as its focal lengths are not above 0. Give fx, fy, cx and cy.");
  settings.calibrated_width = settings.calibrated_height = 0;
}

void accept_distortion(WarpElementSettings& settings) {
  if (settings.distortion.size() > 8)
    throw IgnoredValue("distortion has " + std::to_string(settings.distortion.size()) +
                       " numbers, and is ignored. Give at most 8.");
}

void take(const Calibration& found, WarpElementSettings& settings) {
  settings.lens = found.is_fisheye ? LensModel::Fisheye : LensModel::Pinhole;
  settings.camera.assign(found.camera.begin(), found.camera.end());
  settings.distortion = found.distortion;
  settings.calibrated_width = found.width;
  settings.calibrated_height = found.height;
  settings.has_read_file = true;
}

/// A file that cannot be read while the element is stopped is tried again when it starts.
Change read_file(const std::string& path, bool is_running) {
  std::optional<Calibration> found;
  try {
    if (!path.empty()) found = read_calibration(path);
  } catch (const CalibrationError& error) {
    if (is_running) throw IgnoredValue(std::string(error.what()) + " The old calibration stays.");
  }
  return [path, found](std::any& requested) {
    auto& settings = std::any_cast<WarpElementSettings&>(requested);
    const bool had_file = !std::exchange(settings.calibration_file, path).empty();
    if (found) return take(*found, settings);
    settings.has_read_file = path.empty();
    if (!path.empty() || !had_file) return;
    settings.lens = LensModel::Pinhole;
    settings.camera.clear();
    settings.distortion.clear();
  };
}

/// What is odd about the lens for frames of this size, if anything.
std::string doubt_about(const WarpSettings& settings, const Geometry& input) {
  if (settings.camera.empty()) {
    const bool wants_lens = !settings.distortion.empty() || settings.lens == LensModel::Fisheye;
    return wants_lens ? "lens and distortion do nothing without a camera. Set camera, or calibration-file."
                      : "";
  }
  const double width = settings.calibrated_width;
  const double height = settings.calibrated_height;
  // Either size may be rounded by a pixel.
  if (std::abs(width * input.height - height * input.width) <=
      std::max(width + height, 1.0 * input.width + input.height) / 2)
    return "";
  return "The calibration is for " + size_text(settings.calibrated_width, settings.calibrated_height) +
         ", which is not the shape of these " + size_text(input.width, input.height) +
         " frames. It is stretched to fit; if the camera crops instead, calibrate it at this size.";
}

class WarpElement final : public FilterElement<Warp, WarpElementSettings> {
 public:
  explicit WarpElement(Host& running) try : FilterElement(running) {
    const Snapshot requested = host.settings().requested();
    if (typed(*requested).has_read_file) return;
    host.request([found = read_calibration(typed(*requested).calibration_file)](std::any& settings) {
      if (!typed(settings).has_read_file) take(found, typed(settings));
    });
  } catch (const CalibrationError& error) {
    throw SettingError(error.what());
  }

  static Properties properties() {
    return with_sampling_properties<WarpElement>({
        checked(setting({"corners", "Corners",
                         "x and y of the four points, clockwise from the top left, that land on the output's "
                         "corners"},
                        &Settings::corners),
                accept_corners),
        checked(setting({"matrix", "Matrix", "The 3 x 3 map from source to output, row by row"},
                        &Settings::matrix),
                accept_matrix),
        setting({"width", "Width", "The output's, or 0 for the input's"}, &Settings::width, 0, kMaxFrameSide),
        setting({"height", "Height", "The output's, or 0 for the input's"}, &Settings::height, 0,
                kMaxFrameSide),
        setting({"lens", "Lens", "The model that distortion belongs to"}, &Settings::lens, lens_type()),
        checked(setting({"camera", "Camera", "fx, fy, cx and cy, in pixels"}, &Settings::camera),
                accept_camera),
        checked(setting({"distortion", "Distortion", "k1, k2, p1, p2, k3 to k6; for fisheye, k1 to k4"},
                        &Settings::distortion),
                accept_distortion),
        read_first(setting({"calibration-file", "Calibration file",
                            "Sets lens, camera and distortion from OpenCV's or ROS's YAML, JSON or XML"},
                           &Settings::calibration_file),
                   read_file),
        setting({"zoom", "Zoom", "Multiplies the undistorted picture's focal lengths"}, &Settings::zoom, 0.1,
                10.0),
    });
  }

  static Motion motion_of(const Settings& settings) {
    if (settings.is_bare()) return {};
    const auto shape = std::make_shared<const WarpShape>(settings);
    return {.resamples = true,
            .sizing = settings.width > 0 || settings.height > 0 ? Motion::Sizing::FromSettings
                                                                : Motion::Sizing::Kept,
            .size = [shape](const Geometry& input) { return shape->output_for(input); },
            .map = [shape](const Geometry& input, const Geometry&) { return shape->point_map(input); }};
  }

  static void copy_motion(const Settings& from, Settings& to) {
    const SamplingSettings sampling = to;
    to = from;
    static_cast<SamplingSettings&>(to) = sampling;
  }

 private:
  [[nodiscard]] Plan plan(const Settings& settings, const Arrival& frame) const override {
    return {.doubt = doubt_about(settings, frame.input.frame.geometry())};
  }
};

}  // namespace

GType register_warp() {
  return register_element<WarpElement>({"GstGpuWarp", "GPU warp", "Filter/Effect/Video",
                                        "Corrects lenses and perspective, on CUDA or OpenCL"});
}

}  // namespace gpufilters
