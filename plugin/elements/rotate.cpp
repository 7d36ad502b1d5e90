// gst-launch-1.0 videotestsrc ! gpurotate angle=30 canvas=expand ! autovideosink
#include "filters/rotate.hpp"

#include <cmath>

#include "elements/base/filter_element.hpp"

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

 private:
  /// GObject lets every double through to the setter, which has the warning for those that are not finite.
  static Property angle() {
    Property property =
        setting({"angle", "Angle", "Degrees, clockwise"}, &Settings::angle, -HUGE_VAL, HUGE_VAL);
    property.spec->flags = static_cast<GParamFlags>(property.spec->flags | G_PARAM_LAX_VALIDATION);
    property.set = [set = property.set](Element& element, const GValue* value) {
      if (std::isfinite(g_value_get_double(value))) return set(element, value);
      post_warning(element.gst(), "The angle is not a finite number, and is ignored.");
    };
    return property;
  }

  static std::optional<Direction> as_flip(const Settings& settings) {
    return Rotation::of({1, 1}, settings).flip;
  }

  [[nodiscard]] Motion motion_of(const Settings& settings) const override {
    if (const auto flip = as_flip(settings)) return Motion::of(*flip);
    return {.resamples = true,
            .resizes = settings.canvas == Canvas::Expand || settings.canvas == Canvas::Crop,
            .place = [settings](const Geometry& input) {
              const Rotation rotation = Rotation::of(input, settings);
              return Motion::Placement{rotation.output, rotation.target_to_source};
            }};
  }

  void copy_motion(const Settings& from, Settings& to) const override {
    to.angle = from.angle;
    to.canvas = from.canvas;
    to.center_x = from.center_x;
    to.center_y = from.center_y;
  }

  [[nodiscard]] Treatment treatment() const override {
    const std::optional<Direction> flip = as_flip(active());
    return flip == Direction::Identity ? Treatment::Untouched
           : flip == Direction::Half   ? Treatment::InPlace
                                       : Treatment::Redrawn;
  }
};

constexpr ElementDescription kDescription{"GstGpuRotate",
                                          "GPU rotate",
                                          "Filter/Effect/Video",
                                          "Turns video by any angle, on CUDA or OpenCL",
                                          RotateElement::properties,
                                          create<RotateElement>};

}  // namespace

GType register_rotate() { return register_element_type(kDescription); }

}  // namespace gpufilters
