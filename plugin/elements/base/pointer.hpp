#pragma once

#include <gst/gst.h>

#include "video/point_map.hpp"

namespace gpufilters {

/// Moves a navigation event's pointer from the output's picture to the input's. Takes and returns the event.
GstEvent* move_pointer(GstEvent* event, const PointMap& map);

}  // namespace gpufilters
