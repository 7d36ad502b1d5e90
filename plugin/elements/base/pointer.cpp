#include "elements/base/pointer.hpp"

namespace gpufilters {

GstEvent* move_pointer(GstEvent* event, const PointMap& map) {
  // Every mouse and touch event has these fields, on any version. GStreamer 1.20 has no accessors for them.
  const GstStructure* fields = gst_event_get_structure(event);
  Point pointer;
  if (fields == nullptr || !gst_structure_get_double(fields, "pointer_x", &pointer.x) ||
      !gst_structure_get_double(fields, "pointer_y", &pointer.y)) {
    return event;
  }
  const Point moved = map.to_source(pointer).value_or(Point{-1, -1});  // It points at nothing in the source.
  event = gst_event_make_writable(event);
  gst_structure_set(gst_event_writable_structure(event), "pointer_x", G_TYPE_DOUBLE, moved.x, "pointer_y",
                    G_TYPE_DOUBLE, moved.y, nullptr);
  return event;
}

}  // namespace gpufilters
