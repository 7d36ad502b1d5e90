// gst-launch-1.0 videotestsrc ! gpuscale method=lanczos ! video/x-raw,width=640,height=640 ! autovideosink
#include "filters/scale.hpp"

#include "elements/base/filter_element.hpp"

namespace gpufilters {
namespace {

GType method_type() {
  using enum ScaleMethod;
  return enum_type<ScaleMethod>("GstGpuScaleMethod",
                                {{Bilinear, "bilinear", "A triangle"},
                                 {Nearest, "nearest", "The nearest pixel"},
                                 {Area, "area", "The mean over the area that a pixel covers"},
                                 {Bicubic, "bicubic", "Catmull-Rom"},
                                 {Lanczos, "lanczos", "Lanczos with 3 lobes"}});
}

GType fit_type() {
  return enum_type<Fit>("GstGpuScaleFit", {{Fit::Pad, "pad", "All of the picture, between bars"},
                                           {Fit::Stretch, "stretch", "All of the picture, filling the frame"},
                                           {Fit::Crop, "crop", "The picture's middle, filling the frame"}});
}

class ScaleElement final : public FilterElement<Scale> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    return {
        setting({"method", "Method", "How source pixels are weighted"}, &Settings::method, method_type()),
        setting({"antialias", "Antialias", "Widen bilinear, bicubic and lanczos by the ratio when shrinking"},
                &Settings::antialias),
        setting({"fit", "Fit", "What happens when the output has another shape than the picture"},
                &Settings::fit, fit_type()),
        setting({"fill-color", "Fill colour", "The colour of the bars, as 0xAARRGGBB"},
                &Settings::fill_color),
    };
  }

  static Motion motion_of(const Settings& settings) {
    return {.scales = true,
            .sizing = settings.fit == Fit::Stretch ? Motion::Sizing::AnyShapeFromDownstream
                                                   : Motion::Sizing::FromDownstream,
            .map = [fit = settings.fit](const Geometry& input, const Geometry& output) {
              return PointMap(Fitting::of(input, output, fit).target_to_source());
            }};
  }

  static void copy_motion(const Settings& from, Settings& to) { to.fit = from.fit; }
  static void fill_frame(Settings& settings) { settings.fit = Fit::Stretch; }
};

}  // namespace

GType register_scale() {
  return register_element<ScaleElement>({"GstGpuScale", "GPU scale", "Filter/Converter/Video/Scaler",
                                         "Scales and converts video, on CUDA or OpenCL"});
}

}  // namespace gpufilters
