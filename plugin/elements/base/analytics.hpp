// GStreamer's analytics metas, from 1.24 on. Their library is found at run time.
#pragma once

#include <gst/gst.h>

#include <vector>

#include "elements/base/regions.hpp"

namespace gpufilters {

/// The upright boxes around a meta's detected objects. None if it is another kind of meta.
std::vector<Region> detected_objects(GstMeta* meta);

/// Whether each of the meta's turned boxes can be described after `map`, which keeps the axes. An uneven
/// scaling skews them.
bool turned_boxes_can_follow(GstMeta* meta, const Affine& map);

/// For such a meta, once GStreamer has moved it to `target`. GStreamer keeps a turned box's angle through a
/// mirror, and rounds its corners inward where they lie left of the frame or above it.
void correct_turned_boxes(GstBuffer* target, GstMeta* original, const Affine& map);

}  // namespace gpufilters
