// gst-launch-1.0 v4l2src ! gpuhistogram chart=corner ! autovideosink
#include "filters/histogram.hpp"

#include "elements/base/filter_element.hpp"
#include "elements/histogram_report.hpp"

namespace gpufilters {
namespace {

constexpr const char* kMetaName = "GpuHistogramMeta";

GType channels_type() {
  return enum_type<Channels>("GstGpuHistogramChannels",
                             {{Channels::Rgb, "rgb", "Red, green and blue"},
                              {Channels::Luma, "luma", "Full-range luma"},
                              {Channels::Yuv, "yuv", "Y, U and V, as stored in a YUV frame"}});
}

GType chart_type() {
  return enum_type<ChartPlace>("GstGpuHistogramChart",
                               {{ChartPlace::None, "none", "No chart"},
                                {ChartPlace::Corner, "corner", "Translucent, in the lower left corner"},
                                {ChartPlace::Full, "full", "In place of the video"}});
}

GType scale_type() {
  return enum_type<ChartScale>("GstGpuHistogramScale",
                               {{ChartScale::Linear, "linear", "Heights follow the counts"},
                                {ChartScale::Log, "log", "Heights follow the counts' logarithms"}});
}

struct ReportingSettings : HistogramSettings {
  bool post_messages = true;
  bool attach_meta = false;
  std::uint64_t interval = 0;
};

/// Which frames are counted: one in each interval. Intervals follow each other without drift, whichever frame
/// was counted in them.
class Intervals {
 public:
  [[nodiscard]] bool is_due(GstClockTime now, GstClockTime interval) const {
    return !is_running(now, interval) || now - *start_ >= interval;
  }
  void count(GstClockTime now, GstClockTime interval) {
    start_ = is_running(now, interval) ? now - (now - *start_) % interval : now;
  }

 private:
  [[nodiscard]] bool is_running(GstClockTime now, GstClockTime interval) const {
    return interval != 0 && GST_CLOCK_TIME_IS_VALID(now) && start_ && now >= *start_;
  }

  std::optional<GstClockTime> start_;
};

void post_message(GstElement* element, const HistogramReport& report) {
  GstStructure* fields = gst_structure_new_empty("gpuhistogram");
  report.write_to(fields);
  gst_element_post_message(element, gst_message_new_element(GST_OBJECT(element), fields));
}

void attach_meta(Ref<GstBuffer>& output, const HistogramReport& report) {
  output.reset(gst_buffer_make_writable(output.release()));
  // A reader finds only one, so it must be that of the nearest element.
  if (GstCustomMeta* earlier = gst_buffer_get_custom_meta(output.get(), kMetaName))
    gst_buffer_remove_meta(output.get(), &earlier->meta);
  report.write_to(gst_custom_meta_get_structure(gst_buffer_add_custom_meta(output.get(), kMetaName)));
}

class HistogramElement final : public FilterElement<Histogram, ReportingSettings> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    const auto region = [](Label label, int Rectangle::*side) {
      return setting(
          label, [side](auto& settings) -> auto& { return settings.region.*side; }, 0, G_MAXINT);
    };
    return {
        setting({"channels", "Channels", "What is counted"}, &Settings::channels, channels_type()),
        setting({"post-messages", "Post messages", "Post a gpuhistogram message for each counted frame"},
                &Settings::post_messages),
        setting({"interval", "Interval", "Nanoseconds between counted frames; 0 counts every frame"},
                &Settings::interval),
        region({"region-x", "Region x", "The left side of the counted rectangle"}, &Rectangle::x),
        region({"region-y", "Region y", "The top of the counted rectangle"}, &Rectangle::y),
        region({"region-width", "Region width", "The counted rectangle's width; 0 reaches the right edge"},
               &Rectangle::width),
        region(
            {"region-height", "Region height", "The counted rectangle's height; 0 reaches the bottom edge"},
            &Rectangle::height),
        setting({"skip-transparent", "Skip transparent", "Leave out pixels of alpha 0"},
                &Settings::skip_transparent),
        setting({"attach-meta", "Attach meta",
                 "Add a GpuHistogramMeta to each counted frame, which then waits for its count"},
                &Settings::attach_meta),
        setting({"chart", "Chart", "Where the histogram is drawn"}, &Settings::chart, chart_type()),
        setting({"scale", "Scale", "The chart's vertical scale"}, &Settings::scale, scale_type()),
    };
  }

  static Motion motion_of(const Settings& settings) {
    return {.adds_color = settings.chart != ChartPlace::None};
  }

 private:
  /// Gives a frame's report once the frame is done.
  using PendingReport = std::function<HistogramReport()>;

  Ref<GstEvent> on_event(Ref<GstEvent> event) override {
    if (GST_EVENT_TYPE(event.get()) == GST_EVENT_FLUSH_STOP) {
      intervals_ = {};
      to_attach_ = nullptr;
    }
    return event;
  }

  [[nodiscard]] Needs needs(const Settings& settings, const FrameInfo& input,
                            const FrameInfo& output) const override {
    Needs wanted = Histogram::needs(input, output, settings);
    if (!wanted.draws() && !settings.post_messages && !settings.attach_meta)
      wanted.treatment = Treatment::Untouched;
    return wanted;
  }

  [[nodiscard]] Plan plan(const Settings& settings, const Arrival& frame) const override {
    const GstClockTime now = FrameTimes::of(frame.buffer, frame.segment).for_schedule();
    return {.is_skipped = settings.chart == ChartPlace::None && !intervals_.is_due(now, settings.interval)};
  }

  Completion run(const Settings& settings, const Arrival& frame, const Job& job) override {
    const FrameTimes times = FrameTimes::of(frame.buffer, frame.segment);
    PendingReport report;
    if (intervals_.is_due(times.for_schedule(), settings.interval)) {
      intervals_.count(times.for_schedule(), settings.interval);
      filter.count(job.source, settings);
      if (settings.post_messages || settings.attach_meta)
        report = fetch_report(times, job.source.info, settings.channels);
    }
    if (job.target) filter.draw(job.source, *job.target, settings);
    to_attach_ = settings.attach_meta ? report : nullptr;
    if (!report || !settings.post_messages) return nullptr;
    return [this, report] {
      host.reporter().post([done = report()](GstElement* element) { post_message(element, done); });
    };
  }

  void finish(const std::any& /*settings*/, Ref<GstBuffer>& output, const Moment& kernels) override {
    const PendingReport report = std::exchange(to_attach_, nullptr);
    if (!report) return;
    kernels.wait();
    attach_meta(output, report());
  }

  PendingReport fetch_report(const FrameTimes& times, const FrameInfo& frame, Channels channels) {
    const bool limited = channels == Channels::Yuv && (!frame.format->is_yuv() || !frame.color.full_range);
    return [=, &bins = filter.fetch_bins()] { return HistogramReport{times, channels, limited, bins}; };
  }

  Intervals intervals_;
  PendingReport to_attach_;  ///< To the frame that is going through.
};

}  // namespace

GType register_histogram() {
  std::array<const gchar*, 1> no_tags{};
  gst_meta_register_custom(kMetaName, no_tags.data(), nullptr, nullptr, nullptr);
  return register_element<HistogramElement>(
      {"GstGpuHistogram", "GPU histogram", "Filter/Analyzer/Video",
       "Counts, reports and charts the levels of video, on CUDA or OpenCL"});
}

}  // namespace gpufilters
