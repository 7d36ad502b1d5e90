// gst-launch-1.0 videotestsrc ! gpublur method=pixelate size=16 where=inside regions="<40,40,120,90>" !
// autovideosink
#include "filters/blur.hpp"

#include "elements/base/filter_element.hpp"
#include "elements/base/regions.hpp"

namespace gpufilters {
namespace {

GType method_type() {
  using enum BlurMethod;
  return enum_type<BlurMethod>("GstGpuBlurMethod",
                               {{Gaussian, "gaussian", "A Gaussian of sigma"},
                                {Box, "box", "The mean of a window"},
                                {Median, "median", "The median of a window"},
                                {Pixelate, "pixelate", "Blocks filled with their mean"},
                                {Sharpen, "sharpen", "Adds the difference from a Gaussian of sigma"}});
}

GType where_type() {
  return enum_type<Where>("GstGpuBlurWhere", {{Where::Everywhere, "everywhere", "The whole frame"},
                                              {Where::Inside, "inside", "Only the regions"},
                                              {Where::Outside, "outside", "All but the regions"}});
}

struct BlurElementSettings : BlurSettings {
  std::vector<int> region_numbers;  ///< `regions`, as the property has them.
  std::string region_label;
};

void read_regions(BlurElementSettings& settings) {
  const std::vector<int>& numbers = settings.region_numbers;
  if (numbers.size() % 4 != 0) {
    throw IgnoredValue("regions has " + std::to_string(numbers.size()) +
                       " numbers, and is ignored. Give x, y, width and height for each region.");
  }
  settings.regions.clear();
  for (std::size_t i = 0; i < numbers.size(); i += 4) {
    if (numbers[i + 2] < 0 || numbers[i + 3] < 0)
      throw IgnoredValue("regions has a negative width or height, and is ignored.");
    settings.regions.push_back({numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]});
  }
}

std::string doubt_about(const BlurSettings& settings) {
  if (settings.method != BlurMethod::Median || settings.size <= kLargestMedian) return "";
  return "A median's size is at most " + std::to_string(kLargestMedian) +
         ", so that is used. For a stronger blur, choose another method.";
}

class BlurElement final : public FilterElement<Blur, BlurElementSettings> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    return {
        setting({"method", "Method", "What is made of each pixel's neighbours"}, &Settings::method,
                method_type()),
        setting({"sigma", "Sigma", "The Gaussian's standard deviation in pixels, for gaussian and sharpen"},
                &Settings::sigma, 0.0, 32.0),
        setting({"size", "Size",
                 "The side of the window or block. For box and median an even one counts as the next odd, "
                 "and median takes at most 15"},
                &Settings::size, 1, 255),
        setting({"amount", "Amount", "The strength of sharpen"}, &Settings::amount, 0.0, 8.0),
        setting({"where", "Where", "The part of the frame that is filtered"}, &Settings::where, where_type()),
        checked(setting({"regions", "Regions",
                         "x, y, width and height of each fixed region; a frame's regions of interest and "
                         "analytics boxes join them"},
                        &Settings::region_numbers),
                read_regions),
        setting({"region-label", "Region label", "If set, only the metas of this type or label count"},
                &Settings::region_label),
    };
  }

 private:
  [[nodiscard]] Plan plan(const Settings& settings, const Arrival& frame) const override {
    Plan plan{.doubt = doubt_about(settings)};
    if (settings.where != Where::Everywhere)
      plan.regions = regions_of(frame.buffer, frame.input, settings.region_label);
    plan.is_skipped = settings.where == Where::Inside && settings.regions.empty() && plan.regions.empty();
    return plan;
  }
};

}  // namespace

GType register_blur() {
  return register_element<BlurElement>(
      {"GstGpuBlur", "GPU blur", "Filter/Effect/Video",
       "Blurs, pixelates or sharpens video or regions of it, on CUDA or OpenCL"});
}

}  // namespace gpufilters
