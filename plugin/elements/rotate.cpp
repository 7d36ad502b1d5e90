// gst-launch-1.0 videotestsrc ! gpurotate angle=30 canvas=expand ! autovideosink
#include "filters/rotate.hpp"

#include <cmath>

#include "elements/base/filter_element.hpp"
#include "elements/sampling_properties.hpp"

namespace gpufilters {
namespace {

GType canvas_type() {
  return enum_type<Canvas>("GstGpuRotateCanvas",
                           {{Canvas::Keep, "keep", "The input's size"},
                            {Canvas::Expand, "expand", "Grown to hold the whole turned frame"},
                            {Canvas::Zoom, "zoom", "The input's size, enlarged until no border shows"},
                            {Canvas::Crop, "crop", "The part that zoom shows, not enlarged"}});
}

class RotateElement final : public FilterElement<Rotate> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    return with_sampling_properties<RotateElement>({
        angle(),
        setting({"canvas", "Canvas", "The output's size, and how much of the frame it shows"},
                &Settings::canvas, canvas_type()),
        setting({"center-x", "Centre x", "The pivot for canvas=keep, from the left (0) to the right (1)"},
                &Settings::center_x, 0.0, 1.0),
        setting({"center-y", "Centre y", "The pivot for canvas=keep, from the top (0) to the bottom (1)"},
                &Settings::center_y, 0.0, 1.0),
    });
  }

  static Motion motion_of(const Settings& settings) {
    if (const auto flip = Rotation::of({1, 1}, settings).flip) return Motion::of(*flip);
    const bool resizes = settings.canvas == Canvas::Expand || settings.canvas == Canvas::Crop;
    return {.resamples = true,
            .sizing = resizes ? Motion::Sizing::FromSettings : Motion::Sizing::Kept,
            .size = [settings](const Geometry& input) { return Rotation::of(input, settings).output; },
            .map = [settings](
                       const Geometry& input,
                       const Geometry&) { return PointMap(Rotation::of(input, settings).target_to_source); }};
  }

  static void copy_motion(const Settings& from, Settings& to) {
    to.angle = from.angle;
    to.canvas = from.canvas;
    to.center_x = from.center_x;
    to.center_y = from.center_y;
  }

 private:
  /// GObject lets every double through to the setter, which has the warning for those that are not finite.
  static Property angle() {
    Property property =
        setting({"angle", "Angle", "Degrees, clockwise"}, &Settings::angle, -HUGE_VAL, HUGE_VAL);
    property.spec->flags = static_cast<GParamFlags>(property.spec->flags | G_PARAM_LAX_VALIDATION);
    return checked(property, [](Settings& settings) {
      if (!std::isfinite(settings.angle))
        throw IgnoredValue("The angle is not a finite number, and is ignored.");
    });
  }
};

}  // namespace

GType register_rotate() {
  return register_element<RotateElement>(
      {"GstGpuRotate", "GPU rotate", "Filter/Effect/Video", "Turns video by any angle, on CUDA or OpenCL"});
}

}  // namespace gpufilters
