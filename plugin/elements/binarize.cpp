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
        reading<BinarizeElement>(
            {"current-threshold", "Current threshold", "The threshold of the latest finished frame"},
            &BinarizeElement::current_threshold, -1, 256),
    };
  }

 private:
  int current_threshold() {
    const std::scoped_lock lock(filter_mutex);
    refresh(latest_, &Binarize::current_threshold);
    return has_filtered() ? latest_ : requested().threshold;
  }

  void destroy_filter() override {
    refresh(latest_, &Binarize::current_threshold);
    filter.reset();
  }

  int latest_ = 0;
};

constexpr ElementDescription kDescription{
    "GstGpuBinarize",
    "GPU threshold",
    "Filter/Effect/Video",
    "Turns video black and white at a fixed, automatic or local threshold, on CUDA or OpenCL",
    BinarizeElement::properties,
    create<BinarizeElement>};

}  // namespace

GType register_binarize() { return register_element_type(kDescription); }

}  // namespace gpufilters
