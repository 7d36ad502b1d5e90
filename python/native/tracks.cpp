#include "tracks.hpp"

#include <cmath>
#include <functional>

namespace gpufilters::python {
namespace {

using TrackHandler = std::function<void(GstPad*, std::size_t place)>;
/// Gives false to drop the packet, and may replace it. It is told its stream time, which may be negative.
using PacketHandler = std::function<bool(GstPadProbeInfo*, double time, double duration)>;

template <typename T>
void delete_kept(gpointer kept) {
  delete static_cast<T*>(kept);
}

void on_each_track(Pipeline& pipeline, TrackHandler handler) {
  const Ref<GstElement> parser(gst_bin_get_by_name(pipeline.bin(), "tracks"));
  const auto on_pad = +[](GstElement* element, GstPad* pad, gpointer data) {
    (*static_cast<TrackHandler*>(data))(pad, element->numsrcpads - 1);
  };
  g_signal_connect_data(
      parser.get(), "pad-added", G_CALLBACK(on_pad), new TrackHandler(std::move(handler)),
      [](gpointer kept, GClosure*) { delete_kept<TrackHandler>(kept); }, GConnectFlags{});
}

void on_each_packet(GstPad* track, PacketHandler handler) {
  const auto on_buffer = [](GstPad* pad, GstPadProbeInfo* info, gpointer data) {
    GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(info);
    const Ref<GstEvent> event(gst_pad_get_sticky_event(pad, GST_EVENT_SEGMENT, 0));
    const GstSegment* segment = nullptr;
    if (event) gst_event_parse_segment(event.get(), &segment);
    const GstClockTime stamp =
        GST_BUFFER_PTS_IS_VALID(buffer) ? GST_BUFFER_PTS(buffer) : GST_BUFFER_DTS(buffer);
    guint64 distance = 0;
    const int sign = segment != nullptr && segment->format == GST_FORMAT_TIME
                         ? gst_segment_to_stream_time_full(segment, GST_FORMAT_TIME, stamp, &distance)
                         : 0;
    if (sign != 0 && stamp >= segment->stop) return GST_PAD_PROBE_DROP;
    const double time = sign != 0 ? sign * static_cast<double>(distance) / GST_SECOND : NAN;
    const double duration = GST_BUFFER_DURATION_IS_VALID(buffer)
                                ? static_cast<double>(GST_BUFFER_DURATION(buffer)) / GST_SECOND
                                : 0;
    return (*static_cast<PacketHandler*>(data))(info, time, duration) ? GST_PAD_PROBE_OK : GST_PAD_PROBE_DROP;
  };
  gst_pad_add_probe(track, GST_PAD_PROBE_TYPE_BUFFER, on_buffer, new PacketHandler(std::move(handler)),
                    delete_kept<PacketHandler>);
}

void link_to(Pipeline& pipeline, GstPad* track, const std::string& name) {
  Ref<GstElement> next(name.empty() ? nullptr : gst_bin_get_by_name(pipeline.bin(), name.c_str()));
  if (!next) {
    next.reset(GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make("fakesink", nullptr))));
    g_object_set(next.get(), "async", FALSE, "sync", FALSE, nullptr);
    gst_bin_add(pipeline.bin(), next.get());
    gst_element_sync_state_with_parent(next.get());
  }
  gst_pad_link_full(track, Ref<GstPad>(gst_element_get_static_pad(next.get(), "sink")).get(),
                    GST_PAD_LINK_CHECK_NOTHING);
}

/// The packets bring their new times themselves.
GstPadProbeReturn open_segment(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer /*data*/) {
  if (GST_EVENT_TYPE(GST_PAD_PROBE_INFO_EVENT(info)) == GST_EVENT_GAP) return GST_PAD_PROBE_DROP;
  if (GST_EVENT_TYPE(GST_PAD_PROBE_INFO_EVENT(info)) != GST_EVENT_SEGMENT) return GST_PAD_PROBE_OK;
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  gst_event_unref(GST_PAD_PROBE_INFO_EVENT(info));
  info->data = gst_event_new_segment(&segment);
  return GST_PAD_PROBE_OK;
}

}  // namespace

struct TrackSurvey::Shared {
  std::mutex mutex;
  std::deque<TrackSummary> tracks;
};

TrackSurvey::TrackSurvey(Pipeline& pipeline) : shared_(std::make_shared<Shared>()) {
  on_each_track(pipeline, [&pipeline, shared = shared_](GstPad* pad, std::size_t place) {
    link_to(pipeline, pad, "");
    Ref<GstCaps> caps(gst_pad_get_current_caps(pad));
    if (!caps) caps.reset(gst_pad_query_caps(pad, nullptr));
    const std::scoped_lock lock(shared->mutex);
    shared->tracks.resize(std::max(shared->tracks.size(), place + 1));
    shared->tracks[place].caps = Ref<char>(gst_caps_to_string(caps.get())).get();
    on_each_packet(pad, [shared, place](GstPadProbeInfo*, double time, double duration) {
      const std::scoped_lock held(shared->mutex);
      TrackSummary& track = shared->tracks[place];
      if (time < 0) return true;
      track.start = track.packets++ == 0 && !std::isnan(time) ? time : std::fmin(track.start, time);
      track.end = std::fmax(track.end, time + duration);
      return true;
    });
  });
}

std::vector<TrackSummary> TrackSurvey::tracks() const {
  const std::scoped_lock lock(shared_->mutex);
  return {shared_->tracks.begin(), shared_->tracks.end()};
}

void route_tracks(Pipeline& pipeline, std::vector<std::string> names, double start,
                  std::optional<double> end) {
  on_each_track(pipeline, [&pipeline, names = std::move(names), start, end](GstPad* pad, std::size_t place) {
    link_to(pipeline, pad, place < names.size() ? names[place] : "");
    gst_pad_add_probe(Ref<GstPad>(gst_pad_get_peer(pad)).get(), GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
                      open_segment, nullptr, nullptr);
    on_each_packet(pad,
                   [start, end, next = 0.0](GstPadProbeInfo* info, double given, double duration) mutable {
                     const double time = std::isnan(given) ? next : given;
                     next = time + duration;
                     if (time < start - 1e-6 || time >= end.value_or(INFINITY)) return false;
                     GstBuffer* buffer = gst_buffer_make_writable(GST_PAD_PROBE_INFO_BUFFER(info));
                     GST_BUFFER_PTS(buffer) = GST_BUFFER_DTS(buffer) =
                         std::llround(std::max(time - start, 0.0) * GST_SECOND);
                     info->data = buffer;
                     return true;
                   });
  });
}

bool muxer_takes(const std::string& muxer, const std::string& caps) {
  const Ref<GstElement> element(
      GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make(muxer.c_str(), nullptr))));
  const Ref<GstCaps> taken(
      gst_pad_template_get_caps(gst_element_get_pad_template(element.get(), "audio_%u")));
  const Ref<GstCaps> given(gst_caps_from_string(caps.c_str()));
  return given && gst_caps_is_subset(given.get(), taken.get());
}

}  // namespace gpufilters::python
