// gst-launch-1.0 videotestsrc ! gpuwarp corners="<40,20,300,0,280,239,10,200>" ! autovideosink
#include "filters/warp.hpp"

#include <cmath>

#include "calibration/calibration.hpp"
#include "elements/base/filter_element.hpp"
#include "elements/sampling_properties.hpp"

namespace gpufilters {
namespace {

enum class LensChoice { Pinhole, Fisheye, Auto };

GType lens_type() {
  return enum_type<LensChoice>("GstGpuWarpLens",
                               {{LensChoice::Auto, "auto", "The calibration file's model, else pinhole"},
                                {LensChoice::Pinhole, "pinhole", "The model of cv::undistort"},
                                {LensChoice::Fisheye, "fisheye", "The model of cv::fisheye"}});
}

struct WarpElementSettings : WarpSettings {
  LensChoice lens_choice = LensChoice::Auto;
  std::string calibration_file;
  std::string calibration_camera;
  std::optional<CalibrationFile> file;
  Calibration::Model files_model = Calibration::Model::Unstated;  ///< Of the calibration that is in use.
  /// Why that is not the one which is asked for. It is an error at the start, and later a warning.
  std::string fault;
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
  settings.skew = 0;
}

void accept_distortion(WarpElementSettings& settings) {
  if (settings.distortion.size() > Lens::kMostTerms)
    throw IgnoredValue("distortion has " + std::to_string(settings.distortion.size()) +
                       " numbers, and is ignored. Give at most 14.");
}

void choose_lens(WarpElementSettings& settings) {
  const bool is_fisheye = settings.lens_choice == LensChoice::Auto
                              ? settings.files_model == Calibration::Model::Fisheye
                              : settings.lens_choice == LensChoice::Fisheye;
  settings.lens = is_fisheye ? LensModel::Fisheye : LensModel::Pinhole;
}

void take(const Calibration& found, WarpElementSettings& settings) {
  settings.files_model = found.model;
  settings.camera.assign(found.camera.begin(), found.camera.end());
  settings.skew = found.skew;
  settings.distortion = found.distortion;
  settings.calibrated_width = found.width;
  settings.calibrated_height = found.height;
  settings.fault.clear();
  choose_lens(settings);
}

/// A camera that cannot be used is a fault, which another property may yet mend. Returns whether it was read.
bool take_chosen_camera(WarpElementSettings& settings) try {
  if (!settings.file) return settings.fault.empty();
  const Calibration found = settings.file->camera(settings.calibration_camera);
  constexpr const char* kAmbiguity =
      "Four distortion terms and no model are ambiguous. Set lens=fisheye if they are from cv::fisheye, or "
      "else lens=pinhole.";
  if (found.model == Calibration::Model::Ambiguous && settings.lens_choice == LensChoice::Auto) {
    settings.fault = settings.file->error(kAmbiguity).what();
  } else {
    take(found, settings);
  }
  return true;
} catch (const CalibrationError& error) {
  settings.fault = error.what();
  return false;
}

void accept_lens(WarpElementSettings& settings) {
  const bool is_ambiguous =
      settings.files_model == Calibration::Model::Ambiguous && settings.lens_choice == LensChoice::Auto;
  if (is_ambiguous || !settings.fault.empty()) take_chosen_camera(settings);
  if (!is_ambiguous) choose_lens(settings);
}

/// A file that is of no use while the element is stopped is read again when it starts.
Change read_file(const std::string& path, bool is_running) {
  std::optional<CalibrationFile> file;
  std::string fault;
  try {
    if (!path.empty()) file.emplace(path);
  } catch (const CalibrationError& error) {
    fault = error.what();
  }
  return [=](std::any& requested) {
    auto& settings = std::any_cast<WarpElementSettings&>(requested);
    if (path.empty() && !settings.calibration_file.empty()) {
      take({}, settings);
      settings.camera.clear();
    }
    settings.calibration_file = path;
    settings.file = file;
    settings.fault = fault;
    if (!take_chosen_camera(settings) && is_running)
      throw IgnoredValue(settings.fault + " The old calibration stays.");
  };
}

/// What is odd about the lens for frames of this size, if anything.
std::string doubt_about(const WarpElementSettings& settings, const Geometry& input) {
  if (!settings.fault.empty()) return settings.fault + " The old calibration stays.";
  const bool is_fisheye = settings.lens == LensModel::Fisheye;
  if (settings.files_model == (is_fisheye ? Calibration::Model::Pinhole : Calibration::Model::Fisheye))
    return std::string("The calibration file names the other model, but lens=") +
           (is_fisheye ? "fisheye" : "pinhole") + " is used. Set lens=auto to follow the file.";
  if (settings.camera.empty()) {
    const bool wants_lens = !settings.distortion.empty() || is_fisheye;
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
  explicit WarpElement(Host& running) : FilterElement(running) {
    const Snapshot requested = host.settings().requested();
    if (typed(*requested).fault.empty()) return;
    const std::string path = typed(*requested).calibration_file;
    host.request([&, change = read_file(path, false)](std::any& settings) {
      if (typed(settings).calibration_file == path) change(settings);
      if (!typed(settings).fault.empty()) throw SettingError(typed(settings).fault);
    });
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
        checked(setting({"lens", "Lens", "The model that distortion belongs to"}, &Settings::lens_choice,
                        lens_type()),
                accept_lens),
        checked(setting({"camera", "Camera", "fx, fy, cx and cy, in pixels"}, &Settings::camera),
                accept_camera),
        checked(setting({"distortion", "Distortion",
                         "k1, k2, p1, p2, k3 to k6, s1 to s4 and the tilt; for fisheye, k1 to k4"},
                        &Settings::distortion),
                accept_distortion),
        read_first(
            setting({"calibration-file", "Calibration file",
                     "Gives the model, camera and distortion, as OpenCV, ROS, Kalibr or NumPy saved them"},
                    &Settings::calibration_file),
            read_file),
        checked(setting({"calibration-camera", "Calibration camera",
                         "The key of one of the file's cameras, or its number from 0"},
                        &Settings::calibration_camera),
                take_chosen_camera),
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
