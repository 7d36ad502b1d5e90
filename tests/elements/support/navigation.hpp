// Navigation events as a sink sends them. GStreamer 1.20 has no functions that make them.
#pragma once

#include <gst/gst.h>

#include <optional>
#include <utility>

namespace support {

/// `kind` is "mouse-move", "mouse-scroll" or the like.
inline GstEvent* pointer_event(const char* kind, double x, double y) {
  return gst_event_new_navigation(gst_structure_new("application/x-gst-navigation", "event", G_TYPE_STRING,
                                                    kind, "pointer_x", G_TYPE_DOUBLE, x, "pointer_y",
                                                    G_TYPE_DOUBLE, y, nullptr));
}

inline GstEvent* key_press_event(const char* key) {
  return gst_event_new_navigation(gst_structure_new("application/x-gst-navigation", "event", G_TYPE_STRING,
                                                    "key-press", "key", G_TYPE_STRING, key, nullptr));
}

/// Empty if `event` is null or points nowhere.
inline std::optional<std::pair<double, double>> pointer_of(GstEvent* event) {
  double x = 0, y = 0;
  if (event == nullptr || !gst_structure_get(gst_event_get_structure(event), "pointer_x", G_TYPE_DOUBLE, &x,
                                             "pointer_y", G_TYPE_DOUBLE, &y, nullptr)) {
    return std::nullopt;
  }
  return std::pair(x, y);
}

}  // namespace support
