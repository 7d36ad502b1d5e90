#include "check.hpp"

#include <gst/video/video.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "memory/gst_ref.hpp"
#include "memory/video_format.hpp"
#include "trials.hpp"

#include <glib/gstdio.h>

extern "C" {
GST_PLUGIN_STATIC_DECLARE(gpufilters);
}

namespace gpufilters {
namespace {

using Bytes = std::vector<std::uint8_t>;

/// With the elements that are linked in, and no other plugin.
void start_gstreamer() {
  if (gst_is_initialized()) return;
  g_setenv("GST_REGISTRY_DISABLE", "yes", TRUE);
  gst_init(nullptr, nullptr);
  GST_PLUGIN_STATIC_REGISTER(gpufilters);
}

void append_counts(const GstStructure* message, Bytes& result) {
  for (const char* channel :
       {"red", "green", "blue", "luma", "x", "y", "u", "v", "width", "height", "area"}) {
    const GValue* bins = gst_structure_get_value(message, channel);
    for (guint level = 0; bins != nullptr && level < gst_value_array_get_size(bins); ++level) {
      const guint count = g_value_get_uint(gst_value_array_get_value(bins, level));
      for (const int shift : {0, 8, 16, 24}) result.push_back(static_cast<std::uint8_t>(count >> shift));
    }
  }
}

/// Throws the first error.
void read_messages(GstBus* bus, Bytes& result) {
  while (const Ref<GstMessage> message{gst_bus_pop(bus)}) {
    if (GST_MESSAGE_TYPE(message.get()) == GST_MESSAGE_ERROR) {
      g_autoptr(GError) error = nullptr;
      gst_message_parse_error(message.get(), &error, nullptr);
      throw DeviceError(error->message);
    }
    if (GST_MESSAGE_TYPE(message.get()) == GST_MESSAGE_ELEMENT)
      append_counts(gst_message_get_structure(message.get()), result);
  }
}

/// An active pad that appends each frame's bytes to `result`.
Ref<GstPad> make_collector(const Trial& trial, Bytes& result) {
  const Ref<GstCaps> caps(gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING, trial.to, nullptr));
  if (trial.width > 0)
    gst_caps_set_simple(caps.get(), "width", G_TYPE_INT, trial.width, "height", G_TYPE_INT, trial.height,
                        nullptr);
  const Ref<GstPadTemplate> kind(static_cast<GstPadTemplate*>(
      gst_object_ref_sink(gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps.get()))));
  Ref<GstPad> pad(static_cast<GstPad*>(gst_object_ref_sink(gst_pad_new_from_template(kind.get(), "sink"))));
  gst_pad_set_element_private(pad.get(), &result);
  gst_pad_set_chain_function(pad.get(), [](GstPad* self, GstObject*, GstBuffer* buffer) {
    const Ref<GstBuffer> frame(buffer);
    Bytes& bytes = *static_cast<Bytes*>(gst_pad_get_element_private(self));
    bytes.resize(gst_buffer_get_size(buffer));
    bytes.resize(gst_buffer_extract(buffer, 0, bytes.data(), bytes.size()));
    return GST_FLOW_OK;
  });
  gst_pad_set_event_function(pad.get(), [](GstPad*, GstObject*, GstEvent* event) -> gboolean {
    gst_event_unref(event);
    return TRUE;
  });
  gst_pad_set_active(pad.get(), TRUE);
  return pad;
}

void send_trial(GstPad* pad, const Trial& trial) {
  const std::string text = std::string(media_type_of(format_named(trial.from))) + ",format=" + trial.from +
                           ",width=" + std::to_string(kTrialWidth) +
                           ",height=" + std::to_string(kTrialHeight) + ",framerate=0/1" + trial.fields;
  const Ref<GstCaps> caps(gst_caps_from_string(text.c_str()));
  Bytes pixels(VideoFormat::of(caps.get()).video.size);
  paint_trial_input(pixels);
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);

  gst_pad_send_event(pad, gst_event_new_stream_start("trial"));
  gst_pad_send_event(pad, gst_event_new_caps(caps.get()));
  gst_pad_send_event(pad, gst_event_new_segment(&segment));
  if (std::string_view(trial.element).starts_with("gpumotion")) {  // It needs a background to differ from.
    Bytes earlier = pixels;
    std::fill_n(earlier.begin(), earlier.size() / 4, 128);
    gst_pad_chain(pad, gst_buffer_new_memdup(earlier.data(), earlier.size()));
  }
  GstBuffer* frame = gst_buffer_new_memdup(pixels.data(), pixels.size());
  if (std::string_view(trial.element).starts_with("gpudraw"))
    gst_buffer_add_video_region_of_interest_meta(frame, "trial", 9, 9, 200, 99);
  gst_pad_chain(pad, frame);
  // A compositor has a thread of its own, which answers this once it has pushed the frame.
  gst_pad_query(pad, Ref<GstQuery>(gst_query_new_drain()).get());
  gst_pad_send_event(pad, gst_event_new_eos());
}

/// `extra` is more properties, which override the trial's.
Bytes run(const Trial& trial, const DeviceInfo& device, const std::string& extra = "") {
  const std::string description = std::string(trial.element) + " backend=" + name_of(device.backend) +
                                  " device-index=" + std::to_string(device.index) + " " + extra;
  const Ref<GstElement> element(
      static_cast<GstElement*>(gst_object_ref_sink(gst_parse_launch(description.c_str(), nullptr))));
  g_autofree char* cube = nullptr;
  if (description.find("lut=LUT") != std::string::npos &&
      g_close(g_file_open_tmp("gpufilters-XXXXXX.cube", &cube, nullptr), nullptr)) {
    g_file_set_contents(cube, kTrialCube, -1, nullptr);
    g_object_set(element.get(), "lut", cube, nullptr);
    g_remove(cube);
  }
  const Ref<GstBus> bus(gst_bus_new());
  gst_element_set_bus(element.get(), bus.get());
  Bytes result;
  const Ref<GstPad> collector = make_collector(trial, result);
  gst_pad_link_full(Ref<GstPad>(gst_element_get_static_pad(element.get(), "src")).get(), collector.get(),
                    GST_PAD_LINK_CHECK_NOTHING);

  const Ref<GstPad> sink(element->numsinkpads > 0 ? gst_element_get_static_pad(element.get(), "sink")
                                                  : gst_element_request_pad_simple(element.get(), "sink_0"));
  if (gst_element_set_state(element.get(), GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE)
    send_trial(sink.get(), trial);
  gst_element_set_state(element.get(), GST_STATE_NULL);
  read_messages(bus.get(), result);
  return result;
}

/// Each vendor's sampler rounds in its own way. It and the integers are both within 2 levels of the truth,
/// except that a pixel which either makes clear is black.
bool is_near(const Bytes& sampled, const Bytes& exact, bool is_rgba) {
  if (sampled.size() != exact.size()) return false;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    const bool is_clear_color = is_rgba && i % 4 != 3 && std::min(sampled[i | 3], exact[i | 3]) == 0;
    if (!is_clear_color && std::abs(sampled[i] - exact[i]) > 4) return false;
  }
  return true;
}

/// Empty if all is well.
std::string fault_in(const Trial& trial, const DeviceInfo& device) {
  const std::string_view element = trial.element;
  const Bytes result = run(trial, device);
  const bool samples_well =
      !element.ends_with("sampling=buffer") ||
      is_near(run(trial, device, "sampling=image"), result, trial.to == std::string_view("RGBA"));
  if (digest_of(result) != trial.digest) return "DIFFERS, with the digest " + digest_of(result);
  return samples_well ? "" : "DIFFERS with sampling=image";
}

/// Kernels are built for a family of formats, and some only for alpha or for a conversion.
void run_in_each_family(Trial trial, const DeviceInfo& device) {
  const bool takes_bayer = format_named(trial.from).is_bayer();
  for (const auto& [from, to] :
       {std::pair("RGBA", "RGB"), {"A420", "NV12"}, {"YUY2", "RGBA"}, {"A420", "YUY2"}, {"A420", "RGB"}}) {
    trial.from = takes_bayer ? "rggb" : from;
    trial.to = to;
    run(trial, device);
  }
}

}  // namespace

bool run_trials(const DeviceInfo& device, Aim aim) {
  start_gstreamer();
  std::printf("%s %d: %s\n", name_of(device.backend), device.index, device.name.c_str());
  bool passed = true;
  int number = 0;
  for (const Trial& trial : kTrials) {
    std::printf("  %2d/%zu %s, %s to %s: ", ++number, kTrials.size(), trial.element, trial.from, trial.to);
    std::fflush(stdout);
    try {
      const std::string fault = fault_in(trial, device);
      if (aim == Aim::Prepare) run_in_each_family(trial, device);
      std::puts(aim == Aim::Prepare ? "compiled" : fault.empty() ? "ok" : fault.c_str());
      passed &= aim == Aim::Prepare || fault.empty();
    } catch (const DeviceError& error) {
      std::printf("FAILED: %s\n", error.what());
      passed = false;
    }
  }
  return passed;
}

}  // namespace gpufilters
