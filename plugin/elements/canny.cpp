// gst-launch-1.0 v4l2src ! gpucanny ! autovideosink
#include "filters/canny.hpp"

#include "elements/base/filter_element.hpp"

namespace gpufilters {
namespace {

GType norm_type() {
  return enum_type<GradientNorm>("GstGpuCannyNorm",
                                 {{GradientNorm::L2, "l2", "The gradient's length"},
                                  {GradientNorm::L1, "l1", "The sum of its two parts' sizes"}});
}

GType aperture_type() {
  return enum_type<Aperture>(
      "GstGpuCannyAperture",
      {{Aperture::Three, "3", "3 x 3"}, {Aperture::Five, "5", "5 x 5"}, {Aperture::Seven, "7", "7 x 7"}});
}

GType mode_type() {
  return enum_type<EdgeMode>("GstGpuCannyMode",
                             {{EdgeMode::Edges, "edges", "White edges on black"},
                              {EdgeMode::Mask, "mask", "Edges in the source's colours, on black"},
                              {EdgeMode::Overlay, "overlay", "Edges in edge-color, over the source"}});
}

class CannyElement final : public FilterElement<Canny> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    return {
        setting({"low-threshold", "Low threshold", "An edge continues through gradients above this"},
                &Settings::low_threshold, 0.0, 100000.0),
        setting({"high-threshold", "High threshold", "An edge starts at a gradient above this"},
                &Settings::high_threshold, 0.0, 100000.0),
        setting({"sigma", "Sigma", "The Gaussian blur's standard deviation in pixels; 0 turns it off"},
                &Settings::sigma, 0.0, 8.0),
        setting({"norm", "Norm", "How a gradient's magnitude is measured"}, &Settings::norm, norm_type()),
        setting({"aperture", "Aperture", "The Sobel operator's size"}, &Settings::aperture, aperture_type()),
        setting({"normalize", "Normalize", "Stretch the blurred luma to the full range first"},
                &Settings::normalize),
        setting({"auto-threshold", "Automatic thresholds",
                 "Take both thresholds from each frame's own gradients"},
                &Settings::auto_threshold),
        setting({"mode", "Mode", "How the edges are drawn"}, &Settings::mode, mode_type()),
        setting({"edge-color", "Edge colour", "The colour of an overlay's edges, as 0xAARRGGBB"},
                &Settings::edge_color),
        reading({"current-low-threshold", "Current low threshold",
                 "The low threshold of the latest finished frame"},
                given_thresholds, &GradientThresholds::low, 0.0, G_MAXDOUBLE),
        reading({"current-high-threshold", "Current high threshold",
                 "The high threshold of the latest finished frame"},
                given_thresholds, &GradientThresholds::high, 0.0, G_MAXDOUBLE),
    };
  }

  static Motion motion_of(const Settings& settings) {
    return {.adds_color = settings.mode == EdgeMode::Overlay};
  }

 private:
  Completion run(const Settings& settings, const Arrival& /*frame*/, const Job& job) override {
    run_filter(filter, job, settings);
    if (!settings.auto_threshold) return thresholds_.known(given_thresholds(settings));
    return thresholds_.fetched(
        [&picked = filter.fetch_thresholds(), settings] { return from_magnitudes(picked, settings); });
  }

  Findings<GradientThresholds> thresholds_{host};
};

}  // namespace

GType register_canny() {
  return register_element<CannyElement>({"GstGpuCanny", "GPU Canny edge detector", "Filter/Effect/Video",
                                         "Finds the same edges as OpenCV's Canny, on CUDA or OpenCL"});
}

}  // namespace gpufilters
