// gst-launch-1.0 videotestsrc ! gpurotate angle=30 canvas=expand ! autovideosink
#include "filters/rotate.hpp"

#include <cmath>

#include "elements/base/filter_element.hpp"
#include "elements/flip_treatment.hpp"

namespace gpufilters {
namespace {

GType interpolation_type() {
  return enum_type<Interpolation>("GstGpuRotateInterpolation",
                                  {{Interpolation::Bilinear, "bilinear", "Between the nearest 2 x 2 pixels"},
                                   {Interpolation::Nearest, "nearest", "The nearest pixel"},
                                   {Interpolation::Bicubic, "bicubic", "Catmull-Rom, from 4 x 4 pixels"}});
}

GType canvas_type() {
  return enum_type<Canvas>("GstGpuRotateCanvas",
                           {{Canvas::Keep, "keep", "The input's size"},
                            {Canvas::Expand, "expand", "Grown to hold the whole turned frame"},
                            {Canvas::Zoom, "zoom", "The input's size, enlarged until no border shows"},
                            {Canvas::Crop, "crop", "The part that zoom shows, not enlarged"}});
}

GType border_type() {
  return enum_type<Border>("GstGpuRotateBorder", {{Border::Fill, "fill", "The fill colour"},
                                                  {Border::Clamp, "clamp", "The nearest edge pixel"},
                                                  {Border::Wrap, "wrap", "The frame, repeated"},
                                                  {Border::Mirror, "mirror", "The frame, reflected"}});
}

GType sampling_type() {
  return enum_type<Sampling>("GstGpuRotateSampling",
                             {{Sampling::Auto, "auto", "image on a GPU, buffer on a CPU"},
                              {Sampling::Image, "image", "The device's texture sampler"},
                              {Sampling::Buffer, "buffer", "Integer arithmetic, the same on every device"}});
}

class RotateElement final : public FilterElement<Rotate> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    return {
        angle(),
        setting({"interpolation", "Interpolation", "How positions between pixels are read"},
                &Settings::interpolation, interpolation_type()),
        setting({"canvas", "Canvas", "The output's size, and how much of the frame it shows"},
                &Settings::canvas, canvas_type()),
        setting({"border", "Border", "What lies outside the source"}, &Settings::border, border_type()),
        setting({"fill-color", "Fill colour", "The colour of border=fill, as 0xAARRGGBB"},
                &Settings::fill_color),
        setting({"center-x", "Centre x", "The pivot for canvas=keep, from the left (0) to the right (1)"},
                &Settings::center_x, 0.0, 1.0),
        setting({"center-y", "Centre y", "The pivot for canvas=keep, from the top (0) to the bottom (1)"},
                &Settings::center_y, 0.0, 1.0),
        setting({"sampling", "Sampling", "Whether the texture sampler or integer arithmetic interpolates"},
                &Settings::sampling, sampling_type()),
    };
  }

  static Motion motion_of(const Settings& settings) {
    if (const auto flip = as_flip(settings)) return Motion::of(*flip);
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
    property.set = [set = property.set](std::any& settings, const GValue* value) {
      if (!std::isfinite(g_value_get_double(value)))
        throw IgnoredValue("The angle is not a finite number, and is ignored.");
      set(settings, value);
    };
    return property;
  }

  static std::optional<Direction> as_flip(const Settings& settings) {
    return Rotation::of({1, 1}, settings).flip;
  }

  Plan plan(const Settings& settings, const Arrival& /*frame*/) override {
    const std::optional<Direction> flip = as_flip(settings);
    return {.treatment = flip ? treatment_for(*flip) : Treatment::Redrawn,
            .motion = motion_of(settings),
            .work = running(settings)};
  }
};

}  // namespace

GType register_rotate() {
  return register_element<RotateElement>(
      {"GstGpuRotate", "GPU rotate", "Filter/Effect/Video", "Turns video by any angle, on CUDA or OpenCL"},
      {.is_original = true});
}

}  // namespace gpufilters
