// gst-launch-1.0 v4l2src ! video/x-bayer ! gpudebayer red-gain=1.8 blue-gain=1.5 ! autovideosink
#include "filters/debayer.hpp"

#include "elements/base/filter_element.hpp"

namespace gpufilters {
namespace {

GType method_type() {
  return enum_type<DebayerMethod>(
      "GstGpuDebayerMethod", {{DebayerMethod::Malvar, "malvar", "The 5 x 5 filters of Malvar, He and Cutler"},
                              {DebayerMethod::Bilinear, "bilinear", "The mean of the nearest samples"}});
}

class DebayerElement final : public FilterElement<Debayer> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    return {
        setting({"method", "Method", "How the missing colours are found"}, &Settings::method, method_type()),
        setting({"black-level", "Black level", "The sample value of darkness, which is subtracted first"},
                &Settings::black_level, 0, 65535),
        setting({"red-gain", "Red gain", "White balance: the factor for red samples"}, &Settings::red_gain,
                0.0, 16.0),
        setting({"blue-gain", "Blue gain", "White balance: the factor for blue samples"},
                &Settings::blue_gain, 0.0, 16.0),
    };
  }
};

}  // namespace

GType register_debayer() {
  return register_element<DebayerElement>(
      {"GstGpuDebayer", "GPU demosaic", "Filter/Converter/Video",
       "Turns a Bayer camera's mosaic into colour video, on CUDA or OpenCL"},
      Intake::Bayer);
}

}  // namespace gpufilters
