#include "stock_elements.hpp"

#include <gst/base/gstbasetransform.h>
#include <gst/video/video.h>

#include <cmath>
#include <functional>
#include <mutex>
#include <string_view>

#include "elements/base/caps.hpp"
#include "quicktime.hpp"

namespace gpufilters::python {
namespace {

using Treatment = std::function<void(GstElement*, std::string_view factory)>;

void for_elements_now_and_later(GstBin* pipeline, Treatment treatment) {
  static constexpr auto treat = [](GstElement* element, gpointer data) {
    if (GstElementFactory* factory = gst_element_get_factory(element))
      (*static_cast<Treatment*>(data))(element, GST_OBJECT_NAME(factory));
  };
  auto* kept = new Treatment(std::move(treatment));
  g_signal_connect_data(
      pipeline, "deep-element-added",
      G_CALLBACK(+[](GstBin*, GstBin*, GstElement* element, gpointer data) { treat(element, data); }), kept,
      [](gpointer data, GClosure*) { delete static_cast<Treatment*>(data); }, GConnectFlags{});
  g_autoptr(GstIterator) elements = gst_bin_iterate_recurse(pipeline);
  gst_iterator_foreach(
      elements, [](const GValue* item, gpointer data) { treat(GST_ELEMENT(g_value_get_object(item)), data); },
      kept);
}

/// Keeps a demuxer from reading until decodebin has finished plugging it in. Until then decodebin swallows
/// its errors, and would wait for ever on a file that is cut short.
void hold_demuxer(GstElement* typefind) {
  auto* plugging = new std::recursive_mutex;
  g_object_set_data_full(G_OBJECT(typefind), "gpufilters-plugging", plugging,
                         [](gpointer kept) { delete static_cast<std::recursive_mutex*>(kept); });
  g_signal_connect_swapped(typefind, "have-type", G_CALLBACK(+[](std::recursive_mutex* own) { own->lock(); }),
                           plugging);
  g_signal_connect_data(typefind, "have-type", G_CALLBACK(+[](std::recursive_mutex* own) { own->unlock(); }),
                        plugging, nullptr, static_cast<GConnectFlags>(G_CONNECT_AFTER | G_CONNECT_SWAPPED));
  const auto wait = [](GstPad*, GstPadProbeInfo*, gpointer data) {
    const std::scoped_lock lock(*static_cast<std::recursive_mutex*>(data));
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(Ref<GstPad>(gst_element_get_static_pad(typefind, "src")).get(),
                    static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_PULL | GST_PAD_PROBE_TYPE_BUFFER), wait,
                    plugging, nullptr);
}

/// A frame that begins before the cut of a trimmed clip, or before the place sought, is no part of what
/// follows. A decoder would move it there.
void end_frames_at_cut(GstElement* decoder) {
  const auto on_frame = [](GstPad* pad, GstPadProbeInfo* info, gpointer) {
    GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(info);
    const GstSegment& segment = GST_VIDEO_DECODER_INPUT_SEGMENT(GST_PAD_PARENT(pad));
    if (segment.format == GST_FORMAT_TIME && GST_BUFFER_PTS(buffer) < segment.start) {
      info->data = buffer = gst_buffer_make_writable(buffer);
      GST_BUFFER_DURATION(buffer) =
          std::min(GST_BUFFER_DURATION(buffer), segment.start - GST_BUFFER_PTS(buffer));
    }
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(GST_VIDEO_DECODER_SINK_PAD(decoder), GST_PAD_PROBE_TYPE_BUFFER, on_frame, nullptr,
                    nullptr);
}

/// The size is named outright, or a later gpuscale's wish would be met here, with this one's fit.
void keep_square(GstElement* filter) {
  const auto on_caps = [](GstPad*, GstPadProbeInfo* info, gpointer data) {
    GstEvent* event = GST_PAD_PROBE_INFO_EVENT(info);
    GstCaps* caps = nullptr;
    if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS) gst_event_parse_caps(event, &caps);
    if (const auto frame = caps != nullptr ? geometry_of(gst_caps_get_structure(caps, 0)) : std::nullopt) {
      const auto width =
          std::clamp<long>(std::lround(frame->width * frame->pixel_aspect.value()), 1, kMaxFrameSide);
      const Ref<GstCaps> square(gst_caps_new_simple(
          "video/x-raw", "width", G_TYPE_INT, static_cast<int>(width), "height", G_TYPE_INT, frame->height,
          "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, nullptr));
      g_object_set(data, "caps", square.get(), nullptr);
    }
    return GST_PAD_PROBE_OK;
  };
  const Ref<GstPad> before(gst_pad_get_peer(GST_BASE_TRANSFORM_SINK_PAD(filter)));
  const Ref<GstElement> scaler(gst_pad_get_parent_element(before.get()));
  gst_pad_add_probe(GST_BASE_TRANSFORM_SINK_PAD(scaler.get()), GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, on_caps,
                    filter, nullptr);
}

gboolean is_no_sound(GstElement* /*decoder*/, GstPad* /*pad*/, GstCaps* caps, gpointer /*data*/) {
  return gst_caps_get_size(caps) == 0 ||
         !g_str_has_prefix(gst_structure_get_name(gst_caps_get_structure(caps, 0)), "audio/") ||
         gst_structure_has_name(gst_caps_get_structure(caps, 0), "audio/x-m4a");
}

G_GNUC_BEGIN_IGNORE_DEPRECATIONS
GValueArray* nvidia_first(GstElement* /*decoder*/, GstPad* /*pad*/, GstCaps* /*caps*/, GValueArray* factories,
                          gpointer pipeline) {
  const Ref<GstElement> first(gst_bin_get_by_name(GST_BIN(pipeline), "gpufilters-first"));
  g_autofree char* backend = nullptr;
  if (first) g_object_get(first.get(), "active-backend", &backend, nullptr);
  if (g_strcmp0(backend, "cuda") != 0) return nullptr;
  const auto rank = [](const GValue* entry) {
    auto* factory = GST_ELEMENT_FACTORY(g_value_get_object(entry));
    if (!gst_element_factory_list_is_type(factory, GST_ELEMENT_FACTORY_TYPE_DECODER)) return 0;
    return g_regex_match_simple("^nv(h264|h265|vp9|av1)dec$", GST_OBJECT_NAME(factory), {}, {}) ? 1 : 2;
  };
  GValueArray* sorted = g_value_array_new(factories->n_values);
  for (const int wanted : {0, 1, 2}) {
    for (const GValue& entry : std::span(factories->values, factories->n_values)) {
      if (rank(&entry) == wanted) g_value_array_append(sorted, &entry);
    }
  }
  return sorted;
}
G_GNUC_END_IGNORE_DEPRECATIONS

gint skip_nvidia(GstElement* /*decoder*/, GstPad* /*pad*/, GstCaps* /*caps*/, GstElementFactory* factory,
                 gpointer /*data*/) {
  constexpr gint kTry = 0, kSkip = 2;
  return g_str_has_prefix(GST_OBJECT_NAME(factory), "nv") ? kSkip : kTry;
}

}  // namespace

void tend_stock_elements(GstBin* pipeline) {
  for_elements_now_and_later(pipeline, [](GstElement* element, std::string_view factory) {
    if (factory == "qtdemux") mend_qtdemux(element);
    if (GST_IS_VIDEO_DECODER(element)) end_frames_at_cut(element);
    if (factory == "typefind") hold_demuxer(element);
    if (g_str_equal(GST_OBJECT_NAME(element), "gpufilters-square")) keep_square(element);
  });
}

void decode_only_video(GstBin* pipeline, bool prefers_nvidia) {
  constexpr guint kCameraLatencyMs = 200;
  for_elements_now_and_later(pipeline, [=](GstElement* element, std::string_view factory) {
    if (factory == "rtspsrc") g_object_set(element, "latency", kCameraLatencyMs, nullptr);
    // Frames wait for those that they refer to, so one thread for each core leaves a quarter of two cores
    // idle.
    if (factory.starts_with("avdec_") &&
        g_object_class_find_property(G_OBJECT_GET_CLASS(element), "max-threads"))
      g_object_set(element, "max-threads", std::min(4 * g_get_num_processors(), 16U), nullptr);
    if (factory != "decodebin") return;
    g_signal_connect(element, "autoplug-continue", G_CALLBACK(is_no_sound), nullptr);
    prefers_nvidia ? g_signal_connect(element, "autoplug-sort", G_CALLBACK(nvidia_first), pipeline)
                   : g_signal_connect(element, "autoplug-select", G_CALLBACK(skip_nvidia), nullptr);
  });
}

}  // namespace gpufilters::python
