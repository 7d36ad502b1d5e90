#include "elements/color_balance.hpp"

#include <gst/video/video.h>

#include <cmath>
#include <mutex>

namespace gpufilters {
namespace {

/// A channel's values reach this far to either side of the property's default.
constexpr int kReach = 1000;

/// The property whose name, in capitals, is the channel's label.
const GParamSpecDouble& property_of(gpointer element, const GstColorBalanceChannel* channel) {
  g_autofree char* name = g_ascii_strdown(channel->label, -1);
  return *G_PARAM_SPEC_DOUBLE(g_object_class_find_property(G_OBJECT_GET_CLASS(element), name));
}

gint get_value(GstColorBalance* element, GstColorBalanceChannel* channel) {
  const GParamSpecDouble& property = property_of(element, channel);
  double value = 0;
  g_object_get(element, property.parent_instance.name, &value, nullptr);
  return static_cast<gint>(std::lround((value - property.default_value) * kReach));
}

void set_value(GstColorBalance* element, GstColorBalanceChannel* channel, gint value) {
  const GParamSpecDouble& property = property_of(element, channel);
  g_object_set(element, property.parent_instance.name,
               property.default_value + 1.0 * CLAMP(value, -kReach, kReach) / kReach, nullptr);
}

void tell_of_change(GstColorBalance* element, GParamSpec* /*property*/, GstColorBalanceChannel* channel) {
  gst_color_balance_value_changed(element, channel, get_value(element, channel));
}

/// Whoever listens for changes has asked for the channels first.
const GList* list_channels(GstColorBalance* element) {
  constexpr const char* kKey = "gpufilters-channels";
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  auto* channels = static_cast<GList*>(g_object_get_data(G_OBJECT(element), kKey));
  if (channels != nullptr) return channels;
  for (const char* label : {"HUE", "SATURATION", "BRIGHTNESS", "CONTRAST"}) {
    auto* channel =
        static_cast<GstColorBalanceChannel*>(g_object_new(GST_TYPE_COLOR_BALANCE_CHANNEL, nullptr));
    channel->label = g_strdup(label);
    channel->min_value = -kReach;
    channel->max_value = kReach;
    g_autofree char* signal =
        g_strconcat("notify::", property_of(element, channel).parent_instance.name, nullptr);
    g_signal_connect(element, signal, G_CALLBACK(tell_of_change), channel);
    channels = g_list_append(channels, channel);
  }
  g_object_set_data_full(G_OBJECT(element), kKey, channels,
                         [](gpointer list) { g_list_free_full(static_cast<GList*>(list), g_object_unref); });
  return channels;
}

}  // namespace

void add_color_balance(GType type) {
  const GInterfaceInfo info{[](gpointer methods, gpointer) {
                              auto* balance = static_cast<GstColorBalanceInterface*>(methods);
                              balance->list_channels = list_channels;
                              balance->set_value = set_value;
                              balance->get_value = get_value;
                              balance->get_balance_type = [](GstColorBalance*) {
                                return GST_COLOR_BALANCE_HARDWARE;
                              };
                            },
                            nullptr, nullptr};
  g_type_add_interface_static(type, GST_TYPE_COLOR_BALANCE, &info);
}

}  // namespace gpufilters
