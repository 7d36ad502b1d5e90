#include "elements/base/neighbours.hpp"

#include <gst/video/gstvideofilter.h>

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "memory/consumer.hpp"
#include "memory/gst_ref.hpp"

namespace gpufilters {
namespace {

/// Through the walls of any bins.
Ref<GstPad> peer_of(GstPad* own) {
  Ref<GstPad> pad(gst_pad_get_peer(own));
  while (pad && GST_IS_PROXY_PAD(pad.get())) {
    const Ref<GstProxyPad> twin(gst_proxy_pad_get_internal(GST_PROXY_PAD(pad.get())));
    pad.reset(twin ? gst_pad_get_peer(GST_PAD(twin.get())) : nullptr);
  }
  return pad;
}

/// Shows each element beyond `start` to `goes_past`, up to those for which that gives false. False if it met
/// a pad that is not linked.
bool walk(GstPad* start, const std::function<bool(GstElement*)>& goes_past) {
  std::vector<Ref<GstPad>> pads;
  pads.push_back(share(start));
  const auto add = [](GstPad* linked, gpointer data) -> gboolean {
    auto& known = *static_cast<decltype(pads)*>(data);
    if (std::ranges::count(known, linked, &Ref<GstPad>::get) == 0) known.push_back(share(linked));
    return FALSE;
  };
  bool is_linked = true;
  for (std::size_t next = 0; next < pads.size(); ++next) {
    const Ref<GstPad> peer = peer_of(pads[next].get());
    is_linked = is_linked && peer;
    const Ref<GstElement> element(peer ? gst_pad_get_parent_element(peer.get()) : nullptr);
    if (element && goes_past(element.get())) gst_pad_forward(peer.get(), add, &pads);
  }
  return is_linked;
}

bool is_of_type(GstElement* element, std::string_view name) { return G_OBJECT_TYPE_NAME(element) == name; }

bool is_classed_as(GstElement* element, std::string_view word) {
  const char* classes = gst_element_get_metadata(element, GST_ELEMENT_METADATA_KLASS);
  return classes != nullptr && std::string_view(classes).find(word) != std::string_view::npos;
}

/// Whether its source pad's template allows any of the caps.
bool may_give(GstElement* element, const char* caps) {
  GstPadTemplate* source = gst_element_get_pad_template(element, "src");
  return source != nullptr && gst_caps_can_intersect(GST_PAD_TEMPLATE_CAPS(source),
                                                     Ref<GstCaps>(gst_caps_from_string(caps)).get());
}

bool filters_by_format(GstElement* element) {
  if (!is_of_type(element, "GstCapsFilter")) return false;
  g_autoptr(GstCaps) caps = nullptr;
  g_object_get(element, "caps", &caps, nullptr);
  return caps != nullptr && gst_caps_get_size(caps) > 0 &&
         gst_structure_has_field(gst_caps_get_structure(caps, 0), "format");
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
  walk(sink, [&](GstElement* element) {
    if (leaves_pixels_alone(element)) return true;
    const bool produces = GST_OBJECT_FLAG_IS_SET(element, GST_ELEMENT_FLAG_SOURCE) ||
                          is_classed_as(element, "Decoder") || is_our_element(element);
    if (!produces)
      found = std::max(
          found, is_of_type(element, "GstVideoCrop") ? CropListener::Videocrop : CropListener::Bystander);
    return false;
  });
  return found;
}

bool has_compositor_before(GstPad* sink) {
  bool found = false;
  walk(sink, [&](GstElement* element) {
    found = found || is_classed_as(element, "Compositor");
    return !found && !is_classed_as(element, "Decoder");
  });
  return found;
}

bool is_unfed(GstPad* sink) { return !walk(sink, leaves_pixels_alone); }

Audience audience_after(GstPad* source) {
  Audience audience;
  walk(source, [&](GstElement* element) {
    audience.names_format |= filters_by_format(element);
    if (!is_classed_as(element, "Encoder"))
      return is_classed_as(element, "Generic") || is_of_type(element, "GstVideoRate");
    audience.is_of_jpeg |= may_give(element, "image/jpeg");
    if (may_give(element, "video/x-h264; video/x-vp8")) audience.most_bits = 8;
    if (may_give(element, "video/x-h265; video/x-vp9; video/x-av1") && audience.most_bits == 0)
      audience.most_bits = 10;
    return false;
  });
  return audience;
}

}  // namespace gpufilters
