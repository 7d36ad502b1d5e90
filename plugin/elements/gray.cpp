// gst-launch-1.0 videotestsrc ! gpugray weights=bt709 ! autovideosink
#include "filters/gray.hpp"

#include "elements/base/filter_element.hpp"
#include "elements/weights.hpp"

namespace gpufilters {
namespace {

class GrayElement final : public FilterElement<Gray> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    return {setting({"weights", "Weights", "How a colour becomes a gray level"}, &Settings::weights,
                    weights_type())};
  }
};

}  // namespace

GType register_gray() {
  return register_element<GrayElement>(
      {"GstGpuGray", "GPU grayscale", "Filter/Effect/Video", "Turns video gray, on CUDA or OpenCL"});
}

}  // namespace gpufilters
