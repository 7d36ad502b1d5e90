// gst-launch-1.0 v4l2src ! gpumotion ! gpudraw ! autovideosink
#include "filters/motion.hpp"

#include "elements/finder.hpp"

namespace gpufilters {
namespace {

GType output_type() {
  return enum_type<MotionOutput>(
      "GstGpuMotionOutput",
      {{MotionOutput::Video, "video", "The input"}, {MotionOutput::Mask, "mask", "White where things move"}});
}

struct MotionElementSettings : MotionSettings {
  std::vector<int> ignored_numbers;  ///< `ignored`, as the property has them.
  bool post_messages = true;
  double gap = 2;
};

class MotionElement final : public Finder<MotionDetector, MotionElementSettings> {
 public:
  using Finder::Finder;

  static Properties properties() {
    return {
        setting({"sensitivity", "Sensitivity", "Higher finds fainter changes"}, &Settings::sensitivity, 0.0,
                1.0),
        setting({"min-size", "Least size",
                 "The least square root of a region's area, as a share of the frame's height"},
                &Settings::min_size, 0.0, 1.0),
        setting({"learning-time", "Learning time", "Seconds after which a change has become background"},
                &Settings::learning_time, 0.1, 3600.0),
        checked(
            setting(
                {"ignore", "Ignore", "x, y, width and height of each part in which nothing counts as motion"},
                &Settings::ignored_numbers),
            [](Settings& settings) { settings.ignored = rectangles_in(settings.ignored_numbers, "ignore"); }),
        setting({"output", "Output", "What the frames show"}, &Settings::output, output_type()),
        setting({"post-messages", "Post messages",
                 "Post a gpumotion message when motion starts and when it has ended"},
                &Settings::post_messages),
        setting({"gap", "Gap", "Seconds without motion after which it has ended"}, &Settings::gap, 0.0,
                3600.0),
    };
  }

 private:
  [[nodiscard]] const char* region_type() const override { return "motion"; }

  Ref<GstEvent> on_event(Ref<GstEvent> event) override {
    if (GST_EVENT_TYPE(event.get()) == GST_EVENT_FLUSH_STOP) clock_ = {};
    return event;
  }

  Completion run(const Settings& settings, const Arrival& /*frame*/, const Job& job) override {
    interval_ = std::max(clock_.advance(times.for_schedule()), 0.0);
    filter.run(job, settings, interval_);
    return nullptr;
  }

  std::vector<Blob> report(const Settings& settings) override {
    constexpr double kRoundingOfTime = 1e-6;
    std::vector<Blob> blobs = filter.found();
    quiet_for_ = blobs.empty() ? quiet_for_ + interval_ : 0;
    const bool is_moving = !blobs.empty() || (is_moving_ && quiet_for_ + kRoundingOfTime < settings.gap);
    if (std::exchange(is_moving_, is_moving) != is_moving && settings.post_messages)
      post(gst_structure_new("gpumotion", "moving", G_TYPE_BOOLEAN, static_cast<gboolean>(is_moving),
                             nullptr));
    return blobs;
  }

  FrameClock clock_;
  double interval_ = 0;  ///< Seconds, as the next one.
  double quiet_for_ = 0;
  bool is_moving_ = false;
};

}  // namespace

GType register_motion() {
  return register_element<MotionElement>({"GstGpuMotion", "GPU motion detector", "Filter/Analyzer/Video",
                                          "Finds what moves before a fixed camera, on CUDA or OpenCL"});
}

}  // namespace gpufilters
