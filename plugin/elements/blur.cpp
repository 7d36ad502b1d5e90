// gst-launch-1.0 videotestsrc ! gpublur where=inside regions="<40,40,120,90>" !
// autovideosink
#include "filters/blur.hpp"

#include <cmath>

#include "elements/base/filter_element.hpp"
#include "elements/held_regions.hpp"

namespace gpufilters {
namespace {

GType method_type() {
  using enum BlurMethod;
  return enum_type<BlurMethod>("GstGpuBlurMethod",
                               {{Gaussian, "gaussian", "A Gaussian of sigma"},
                                {Box, "box", "The mean of a window"},
                                {Median, "median", "The median of a window"},
                                {Pixelate, "pixelate", "Blocks filled with their mean"},
                                {Sharpen, "sharpen", "Adds the difference from a Gaussian of sigma"},
                                {Fill, "fill", "Paints fill-color"}});
}

GType where_type() {
  return enum_type<Where>("GstGpuBlurWhere", {{Where::Everywhere, "everywhere", "The whole frame"},
                                              {Where::Inside, "inside", "Only the regions"},
                                              {Where::Outside, "outside", "All but the regions"}});
}

/// A negative number, or a size of 0, is automatic.
struct BlurElementSettings : BlurSettings {
  BlurElementSettings() { is_automatic = true; }

  double given_sigma = -1;
  int given_size = -1;
  std::vector<int> region_numbers;  ///< `regions`, as the property has them.
  std::string region_label;
  double margin = -1;
  double hold = -1;
};

void read_strength(BlurElementSettings& settings) {
  settings.sigma = settings.given_sigma < 0 ? BlurSettings{}.sigma : settings.given_sigma;
  settings.size = settings.given_size <= 0 ? BlurSettings{}.size : settings.given_size;
  settings.is_automatic = settings.has_sigma() ? settings.given_sigma < 0 : settings.given_size <= 0;
}

void read_regions(BlurElementSettings& settings) {
  settings.regions = rectangles_in(settings.region_numbers, "regions");
}

Rectangle grown(const Rectangle& box, double margin) {
  if (box.width == 0 || box.height == 0) return box;
  const int rim = static_cast<int>(std::lround(margin * std::max(box.width, box.height)));
  return {box.x - rim, box.y - rim, box.width + 2 * rim, box.height + 2 * rim};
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
        checked(setting({"method", "Method", "What is made of each pixel's neighbours"}, &Settings::method,
                        method_type()),
                read_strength),
        checked(setting({"sigma", "Sigma",
                         "The Gaussian's standard deviation in pixels, for gaussian and sharpen. -1 is 2, or "
                         "with where=inside, enough to hide each region"},
                        &Settings::given_sigma, -1.0, 32.0),
                read_strength),
        checked(
            setting(
                {"size", "Size",
                 "The side of the window or block. For box and median an even one counts as the next odd, "
                 "and median takes at most 15. -1 is 5, or with where=inside, enough to hide each region"},
                &Settings::given_size, -1, 255),
            read_strength),
        setting({"fill-color", "Fill colour", "What fill paints, as 0xAARRGGBB"}, &Settings::fill_color),
        setting({"amount", "Amount", "The strength of sharpen"}, &Settings::amount, 0.0, 8.0),
        setting({"where", "Where", "The part of the frame that is filtered"}, &Settings::where, where_type()),
        checked(setting({"regions", "Regions",
                         "x, y, width and height of each fixed region; a frame's regions of interest and "
                         "analytics boxes join them"},
                        &Settings::region_numbers),
                read_regions),
        setting({"region-label", "Region label", "If set, only the metas of this type or label count"},
                &Settings::region_label),
        setting({"margin", "Margin",
                 "Each side of a meta's region grows by this share of its longer side. -1 is 0.1 when "
                 "hiding, else 0"},
                &Settings::margin, -1.0, 1.0),
        setting({"hold", "Hold",
                 "Seconds for which a meta's region lasts beyond its frame. -1 is 0.5 when hiding, else 0"},
                &Settings::hold, -1.0, 10.0),
    };
  }

 private:
  Ref<GstEvent> on_event(Ref<GstEvent> event) override {
    if (GST_EVENT_TYPE(event.get()) == GST_EVENT_FLUSH_STOP) held_ = {};
    return event;
  }

  bool catch_up(const std::any& untyped, const Arrival& frame) override {
    constexpr double kHidingMargin = 0.1, kHidingHold = 0.5;
    const Settings& settings = typed(untyped);
    const double margin = settings.margin >= 0 ? settings.margin : settings.hides() ? kHidingMargin : 0;
    const bool holds = settings.hides() && !GST_BUFFER_FLAG_IS_SET(frame.buffer, kStandsAloneFlag);
    std::vector<Rectangle> boxes;
    if (settings.where != Where::Everywhere) {
      for (const Region& region : regions_of(frame.buffer, frame.input, settings.region_label))
        boxes.push_back(grown(region.box, margin));
    }
    held_.add(FrameTimes::of(frame.buffer, frame.segment).for_schedule(), frame.input.frame.geometry(), boxes,
              settings.hold >= 0 ? settings.hold
              : holds            ? kHidingHold
                                 : 0);
    return true;
  }

  [[nodiscard]] Plan plan(const Settings& settings, const Arrival& /*frame*/) const override {
    Plan plan{.regions = held_.all(), .doubt = doubt_about(settings)};
    plan.is_skipped = settings.where == Where::Inside && settings.regions.empty() && plan.regions.empty();
    return plan;
  }

  void stage(const Settings& settings, const Steps::Inner& frames, const Plan& plan) override {
    filter.stage(workspace, frames.input, plan.regions, settings);
  }

  HeldRegions held_;
};

}  // namespace

GType register_blur() {
  return register_element<BlurElement>(
      {"GstGpuBlur", "GPU blur", "Filter/Effect/Video",
       "Blurs, pixelates or sharpens video, or hides regions of it, on CUDA or OpenCL"});
}

}  // namespace gpufilters
