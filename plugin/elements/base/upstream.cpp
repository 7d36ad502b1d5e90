#include "elements/base/upstream.hpp"

#include <gst/video/gstvideofilter.h>

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "memory/gst_ref.hpp"

namespace gpufilters {
namespace {

/// The pad that feeds `sink`, through the walls of any bins.
Ref<GstPad> feeder_of(GstPad* sink) {
  Ref<GstPad> pad(gst_pad_get_peer(sink));
  while (pad && GST_IS_PROXY_PAD(pad.get())) {
    const Ref<GstProxyPad> twin(gst_proxy_pad_get_internal(GST_PROXY_PAD(pad.get())));
    pad.reset(twin ? gst_pad_get_peer(GST_PAD(twin.get())) : nullptr);
  }
  return pad;
}

/// Shows each element before `sink` to `goes_past`, up to those for which that gives false.
void walk_upstream(GstPad* sink, const std::function<bool(GstElement*)>& goes_past) {
  std::vector<Ref<GstPad>> sinks;
  sinks.push_back(share(sink));
  const auto add = [](GstPad* linked, gpointer data) -> gboolean {
    auto& known = *static_cast<decltype(sinks)*>(data);
    if (std::ranges::count(known, linked, &Ref<GstPad>::get) == 0) known.push_back(share(linked));
    return FALSE;
  };
  for (std::size_t next = 0; next < sinks.size(); ++next) {
    const Ref<GstPad> feeder = feeder_of(sinks[next].get());
    const Ref<GstElement> element(feeder ? gst_pad_get_parent_element(feeder.get()) : nullptr);
    if (element && goes_past(element.get())) gst_pad_forward(feeder.get(), add, &sinks);
  }
}

bool is_of_type(GstElement* element, std::string_view name) { return G_OBJECT_TYPE_NAME(element) == name; }

bool is_classed_as(GstElement* element, std::string_view word) {
  const char* classes = gst_element_get_metadata(element, GST_ELEMENT_METADATA_KLASS);
  return classes != nullptr && std::string_view(classes).find(word) != std::string_view::npos;
}

bool leaves_pixels_alone(GstElement* element) {
  if (is_classed_as(element, "Generic") || is_of_type(element, "GstVideoRate") ||
      is_of_type(element, "GstImageFreeze"))
    return true;
  if (!GST_IS_BASE_TRANSFORM(element) || !gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(element)))
    return false;
  const bool analyses = GST_IS_VIDEO_FILTER(element) &&
                        GST_VIDEO_FILTER_GET_CLASS(element)->transform_frame_ip != nullptr &&
                        GST_BASE_TRANSFORM_GET_CLASS(element)->transform_ip_on_passthrough;
  return !analyses;
}

}  // namespace

CropListener crop_listener_before(GstPad* sink) {
  CropListener found = CropListener::Producer;
  walk_upstream(sink, [&](GstElement* element) {
    if (leaves_pixels_alone(element)) return true;
    const bool produces = GST_OBJECT_FLAG_IS_SET(element, GST_ELEMENT_FLAG_SOURCE) ||
                          is_classed_as(element, "Decoder") ||
                          g_type_is_a(G_OBJECT_TYPE(element), g_type_from_name("GstGpuFilter"));
    if (!produces)
      found = std::max(
          found, is_of_type(element, "GstVideoCrop") ? CropListener::Videocrop : CropListener::Bystander);
    return false;
  });
  return found;
}

bool has_compositor_before(GstPad* sink) {
  bool found = false;
  walk_upstream(sink, [&](GstElement* element) {
    found = found || is_classed_as(element, "Compositor");
    return !found && !is_classed_as(element, "Decoder");
  });
  return found;
}

}  // namespace gpufilters
