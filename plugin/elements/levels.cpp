// gst-launch-1.0 v4l2src ! gpulevels smoothing=0.9 ! autovideosink
#include "filters/levels.hpp"

#include "elements/base/filter_element.hpp"

namespace gpufilters {
namespace {

GType method_type() {
  using enum LevelsMethod;
  return enum_type<LevelsMethod>(
      "GstGpuLevelsMethod", {{Stretch, "stretch", "Between each frame's own darkest and brightest values"},
                             {Manual, "manual", "Between the black and white properties"},
                             {Equalize, "equalize", "A flat histogram of luma"},
                             {Clahe, "clahe", "The same for each tile, with its contrast limited"}});
}

class LevelsElement final : public FilterElement<Levels> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    const auto end = [](Label label, int Ends::*which) {
      return setting(
          label, [which](auto& settings) -> auto& { return settings.ends.*which; }, -1, 65535);
    };
    return {
        setting({"method", "Method", "Where the curve comes from"}, &Settings::method, method_type()),
        end({"black", "Black", "The input value that method=manual makes black; -1 is the format's own"},
            &Ends::black),
        end({"white", "White", "The input value that method=manual makes white; -1 is the format's own"},
            &Ends::white),
        setting({"clip", "Clip", "The percentage of pixels that a stretch gives up at each end"},
                &Settings::clip, 0.0, 49.0),
        setting({"gamma", "Gamma", "Above 1 brightens the middle tones of manual and stretch"},
                &Settings::gamma, 0.1, 10.0),
        setting(
            {"smoothing", "Smoothing", "The share of the last frame's black and white that a stretch keeps"},
            &Settings::smoothing, 0.0, 0.99),
        setting({"clip-limit", "Clip limit", "How far clahe may raise contrast; 0 is no limit"},
                &Settings::clip_limit, 0.0, 256.0),
        setting({"tiles", "Tiles", "The tiles of clahe along each side"}, &Settings::tiles, 1, 32),
        reading(
            {"current-black", "Current black", "The input value that the latest finished frame made black"},
            &Settings::ends, &Ends::black, -1, 65535),
        reading(
            {"current-white", "Current white", "The input value that the latest finished frame made white"},
            &Settings::ends, &Ends::white, -1, 65535),
    };
  }

 private:
  Completion run(const Settings& settings, const Arrival& /*frame*/, const Job& job) override {
    run_filter(filter, job, settings);
    const FrameInfo& input = job.source.info;
    return settings.finds_ends(*input.format) ? ends_.fetched(filter.fetch_ends())
                                              : ends_.known(settings.fixed_ends(input));
  }

  Findings<Ends> ends_{host};
};

}  // namespace

GType register_levels() {
  return register_element<LevelsElement>(
      {"GstGpuLevels", "GPU levels", "Filter/Effect/Video",
       "Stretches or equalises the contrast of video at its own depth, on CUDA or OpenCL"});
}

}  // namespace gpufilters
