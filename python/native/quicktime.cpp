#include "quicktime.hpp"

#include <gst/base/gstbasesink.h>
#include <gst/video/video.h>

#include <atomic>
#include <optional>
#include <string_view>

#include "memory/gst_ref.hpp"

namespace gpufilters::python {
namespace {

/// What the movie's header says.
struct Header {
  std::atomic<bool> is_full_range = false;
  std::atomic<GstClockTime> duration = GST_CLOCK_TIME_NONE;
};

/// The demuxer is shown a duration of 0, which is unknown, and so sets no end of its own.
GstPadProbeReturn read_header(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer data) {
  GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(info);
  g_autofree gpointer copy = nullptr;
  gsize size = 0;
  if (gst_buffer_memcmp(buffer, 4, "moov", 4) != 0) return GST_PAD_PROBE_OK;
  gst_buffer_extract_dup(buffer, 0, gst_buffer_get_size(buffer), &copy, &size);
  const std::string_view bytes(static_cast<const char*>(copy), size);
  auto& header = *static_cast<Header*>(data);

  constexpr std::size_t kRangeFlag = 14, kTimesEnd = 36;
  if (const auto colors = bytes.find("colrnclx"); colors != bytes.npos && colors + kRangeFlag < size)
    header.is_full_range = (bytes[colors + kRangeFlag] & 0x80) != 0;
  const std::size_t movie = bytes.find("mvhd");
  if (movie == bytes.npos || movie + kTimesEnd > size || bytes.find("elst") == bytes.npos ||
      bytes.find("mvex") != bytes.npos)
    return GST_PAD_PROBE_OK;
  const bool is_wide = bytes[movie + 4] == 1;
  const std::size_t scale = movie + (is_wide ? 24 : 16), length = scale + 4;
  const guint64 ticks = is_wide ? GST_READ_UINT64_BE(&bytes[length]) : GST_READ_UINT32_BE(&bytes[length]);
  if (ticks == 0 || GST_READ_UINT32_BE(&bytes[scale]) == 0) return GST_PAD_PROBE_OK;
  header.duration = gst_util_uint64_scale(ticks, GST_SECOND, GST_READ_UINT32_BE(&bytes[scale]));
  info->data = buffer = gst_buffer_make_writable(buffer);
  gst_buffer_memset(buffer, length, 0, is_wide ? 8 : 4);
  return GST_PAD_PROBE_OK;
}

GstPadProbeReturn tell_duration(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer data) {
  GstQuery* query = GST_PAD_PROBE_INFO_QUERY(info);
  const GstClockTime duration = static_cast<Header*>(data)->duration;
  GstFormat format = GST_FORMAT_UNDEFINED;
  if (GST_QUERY_TYPE(query) == GST_QUERY_DURATION) gst_query_parse_duration(query, &format, nullptr);
  if (format != GST_FORMAT_TIME || !GST_CLOCK_TIME_IS_VALID(duration)) return GST_PAD_PROBE_OK;
  gst_query_set_duration(query, format, static_cast<gint64>(duration));
  return GST_PAD_PROBE_HANDLED;
}

std::optional<GstVideoColorimetry> color_of(const GstCaps* caps) {
  const char* named =
      caps != nullptr ? gst_structure_get_string(gst_caps_get_structure(caps, 0), "colorimetry") : nullptr;
  GstVideoColorimetry color{};
  if (named == nullptr || !gst_video_colorimetry_from_string(&color, named)) return std::nullopt;
  return color;
}

/// QuickTime's own colour box has no range, and a parser believes that box over the stream. So one is
/// shown the stream's header alone.
bool stream_is_full_range(const GstCaps* caps) {
  const std::string_view kind = gst_structure_get_name(gst_caps_get_structure(caps, 0));
  if (kind != "video/x-h264" && kind != "video/x-h265") return false;
  const Ref<GstElement> parser(
      gst_parse_bin_from_description(kind.ends_with('4') ? "h264parse ! fakesink name=end async=false"
                                                         : "h265parse ! fakesink name=end async=false",
                                     TRUE, nullptr));
  if (!parser) return false;
  gst_object_ref_sink(parser.get());
  const Ref<GstElement> end(gst_bin_get_by_name(GST_BIN(parser.get()), "end"));
  const Ref<GstPad> input(gst_element_get_static_pad(parser.get(), "sink"));
  const Ref<GstCaps> bare(gst_caps_copy(caps));
  gst_structure_remove_field(gst_caps_get_structure(bare.get(), 0), "colorimetry");
  gst_element_set_state(parser.get(), GST_STATE_PAUSED);
  if (input && end) {
    gst_pad_send_event(input.get(), gst_event_new_stream_start("header"));
    gst_pad_send_event(input.get(), gst_event_new_caps(bare.get()));
  }
  const Ref<GstCaps> parsed(end ? gst_pad_get_current_caps(GST_BASE_SINK_PAD(end.get())) : nullptr);
  gst_element_set_state(parser.get(), GST_STATE_NULL);
  return color_of(parsed.get()).value_or(GstVideoColorimetry{}).range == GST_VIDEO_COLOR_RANGE_0_255;
}

/// The pad's own caps are changed, since decodebin plugs its elements by those.
void tell_range(GstPad* pad, GParamSpec* /*spec*/, gpointer data) {
  const Ref<GstCaps> caps(gst_pad_get_current_caps(pad));
  std::optional<GstVideoColorimetry> color = color_of(caps.get());
  if (!color || color->range == GST_VIDEO_COLOR_RANGE_0_255 ||
      !(static_cast<Header*>(data)->is_full_range || stream_is_full_range(caps.get())))
    return;
  color->range = GST_VIDEO_COLOR_RANGE_0_255;
  const Ref<GstCaps> mended(gst_caps_copy(caps.get()));
  gst_caps_set_simple(mended.get(), "colorimetry", G_TYPE_STRING,
                      Ref<char>(gst_video_colorimetry_to_string(&*color)).get(), nullptr);
  gst_pad_store_sticky_event(pad, Ref<GstEvent>(gst_event_new_caps(mended.get())).get());
}

void on_track(GstElement* /*demuxer*/, GstPad* pad, gpointer header) {
  gst_pad_add_probe(pad,
                    static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_QUERY_UPSTREAM | GST_PAD_PROBE_TYPE_PUSH),
                    tell_duration, header, nullptr);
  tell_range(pad, nullptr, header);
  g_signal_connect(pad, "notify::caps", G_CALLBACK(tell_range), header);
}

}  // namespace

void mend_qtdemux(GstElement* demuxer) {
  auto* header = new Header;
  g_object_set_data_full(G_OBJECT(demuxer), "gpufilters-header", header,
                         [](gpointer kept) { delete static_cast<Header*>(kept); });
  gst_pad_add_probe(Ref<GstPad>(gst_element_get_static_pad(demuxer, "sink")).get(), GST_PAD_PROBE_TYPE_BUFFER,
                    read_header, header, nullptr);
  g_signal_connect(demuxer, "pad-added", G_CALLBACK(on_track), header);
}

}  // namespace gpufilters::python
