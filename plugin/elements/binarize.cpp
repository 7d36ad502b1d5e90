// gst-launch-1.0 videotestsrc ! gpubinarize method=otsu ! autovideosink
#include "filters/binarize.hpp"

#include "elements/base/filter_element.hpp"
#include "elements/weights.hpp"

namespace gpufilters {
namespace {

GType method_type() {
  using enum ThresholdMethod;
  return enum_type<ThresholdMethod>("GstGpuBinarizeMethod",
                                    {{Fixed, "fixed", "The threshold property"},
                                     {Otsu, "otsu", "Otsu's threshold of each frame"},
                                     {Triangle, "triangle", "The triangle threshold of each frame"},
                                     {Adaptive, "adaptive", "The mean around each pixel, less the offset"}});
}

class BinarizeElement final : public FilterElement<Binarize> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    return {
        setting({"threshold", "Threshold", "Levels above this become white, with method=fixed"},
                &Settings::threshold, 0, 255),
        setting({"weights", "Weights", "How a colour becomes a gray level"}, &Settings::weights,
                weights_type()),
        setting({"invert", "Invert", "Make levels above the threshold black, and the others white"},
                &Settings::invert),
        setting({"method", "Method", "Where the threshold comes from"}, &Settings::method, method_type()),
        setting({"block-size", "Block size",
                 "The side of the adaptive method's square; an even size counts as the next odd one"},
                &Settings::block_size, 3, 255),
        setting({"offset", "Offset", "What the adaptive method subtracts from the mean"}, &Settings::offset,
                -255, 255),
        setting({"skip-transparent", "Skip transparent",
                 "Leave pixels of alpha 0 out of the otsu and triangle methods"},
                &Settings::skip_transparent),
        reading({"current-threshold", "Current threshold", "The threshold of the latest finished frame"},
                &Settings::threshold, std::identity{}, -1, 256),
    };
  }

 private:
  Completion run(const Settings& settings, const Arrival& /*frame*/, const Job& job) override {
    run_filter(filter, job, settings);
    // The adaptive method has no single threshold, and reports the setting.
    if (!settings.picks_threshold()) return threshold_.known(settings.threshold);
    return threshold_.fetched([&picked = filter.fetch_threshold()] { return picked; });
  }

  Findings<int> threshold_{host};
};

}  // namespace

GType register_binarize() {
  return register_element<BinarizeElement>(
      {"GstGpuBinarize", "GPU threshold", "Filter/Effect/Video",
       "Turns video black and white at a fixed, automatic or local threshold, on CUDA or OpenCL"});
}

}  // namespace gpufilters
