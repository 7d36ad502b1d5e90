// gst-launch-1.0 v4l2src ! gpuhistogram chart=corner ! autovideosink
#include "filters/histogram.hpp"

#include "elements/base/filter_element.hpp"
#include "elements/histogram_report.hpp"

namespace gpufilters {
namespace {

constexpr const char* kMetaName = "GpuHistogramMeta";
static_assert(Histogram::kDownloadSlots > kFramesInFlight, "A count must last until its message is posted.");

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

class HistogramElement final : public FilterElement<Histogram, ReportingSettings> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    const auto region = [](Label label, int Rectangle::*side) {
      return setting(
          label, [side](Settings& settings) -> int& { return settings.region.*side; }, 0, G_MAXINT);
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

  Ref<GstEvent> on_event(Ref<GstEvent> event) override {
    if (GST_EVENT_TYPE(event.get()) == GST_EVENT_FLUSH_STOP) interval_start_.reset();
    return Element::on_event(std::move(event));
  }

  void before_frame(GstBuffer* buffer) override {
    Element::before_frame(buffer);
    const GstSegment* segment = &transform()->segment;
    const bool timed = segment->format == GST_FORMAT_TIME;
    timestamp_ = GST_BUFFER_PTS(buffer);
    duration_ = GST_BUFFER_DURATION(buffer);
    stream_time_ =
        timed ? gst_segment_to_stream_time(segment, GST_FORMAT_TIME, timestamp_) : GST_CLOCK_TIME_NONE;
    running_time_ =
        timed ? gst_segment_to_running_time(segment, GST_FORMAT_TIME, timestamp_) : GST_CLOCK_TIME_NONE;
  }

 private:
  /// Running time advances in reverse play too.
  [[nodiscard]] GstClockTime now() const {
    return GST_CLOCK_TIME_IS_VALID(running_time_) ? running_time_ : timestamp_;
  }

  [[nodiscard]] bool within_schedule() const {
    return active().interval != 0 && GST_CLOCK_TIME_IS_VALID(now()) && interval_start_ &&
           now() >= *interval_start_;
  }

  [[nodiscard]] bool is_due() const {
    return !within_schedule() || now() - *interval_start_ >= active().interval;
  }

  /// Intervals follow each other without drift, whichever frame was counted in them.
  void start_interval() {
    interval_start_ = within_schedule() ? now() - (now() - *interval_start_) % active().interval : now();
  }

  [[nodiscard]] Treatment treatment() const override {
    if (active().chart != ChartPlace::None) return Treatment::InPlace;
    return (active().post_messages || active().attach_meta) && is_due() ? Treatment::Inspected
                                                                        : Treatment::Untouched;
  }

  void destroy_filter() override {
    interval_start_.reset();
    filter.reset();
  }

  Completion submit(const Frame& source, const Frame* target) override {
    report_.reset();
    if (is_due()) {
      start_interval();
      filter->count(source, active());
      if (active().post_messages || active().attach_meta) report_ = report(source.info);
    }
    if (target != nullptr) filter->draw(source, *target, active());
    if (!report_ || !active().post_messages) return {};
    return [element = gst(), report = *report_] {
      GstStructure* fields = gst_structure_new_empty("gpuhistogram");
      report.write_to(fields);
      gst_element_post_message(element, gst_message_new_element(GST_OBJECT(element), fields));
    };
  }

  HistogramReport report(const FrameInfo& frame) {
    const bool limited =
        active().channels == Channels::Yuv && (!frame.format->is_yuv() || !frame.color.full_range);
    return {timestamp_,        stream_time_, running_time_,     duration_,
            active().channels, limited,      filter->download()};
  }

  void finish_output(Ref<GstBuffer>& output, const Event& done) override {
    if (!report_ || !active().attach_meta) return;
    done.wait();
    output.reset(gst_buffer_make_writable(output.release()));
    // A reader finds only one, so it must be that of the nearest element.
    if (GstCustomMeta* earlier = gst_buffer_get_custom_meta(output.get(), kMetaName))
      gst_buffer_remove_meta(output.get(), &earlier->meta);
    report_->write_to(gst_custom_meta_get_structure(gst_buffer_add_custom_meta(output.get(), kMetaName)));
  }

  GstClockTime timestamp_ = GST_CLOCK_TIME_NONE;
  GstClockTime stream_time_ = GST_CLOCK_TIME_NONE;
  GstClockTime running_time_ = GST_CLOCK_TIME_NONE;
  GstClockTime duration_ = GST_CLOCK_TIME_NONE;
  std::optional<GstClockTime> interval_start_;
  std::optional<HistogramReport> report_;  ///< Of the current frame.
};

constexpr ElementDescription kDescription{"GstGpuHistogram",
                                          "GPU histogram",
                                          "Filter/Analyzer/Video",
                                          "Counts, reports and charts the levels of video, on CUDA or OpenCL",
                                          HistogramElement::properties,
                                          create<HistogramElement>};

}  // namespace

GType register_histogram() {
  std::array<const gchar*, 1> no_tags{};
  gst_meta_register_custom(kMetaName, no_tags.data(), nullptr, nullptr, nullptr);
  return register_element_type(kDescription);
}

}  // namespace gpufilters
