// GStreamer's analytics metas, from 1.24 on. Their library is found at run time.
#pragma once

#include <gst/gst.h>

#include <vector>

#include "video/geometry.hpp"

namespace gpufilters {

struct LabelledBox {
  Rectangle box;
  GQuark label;
  bool is_turned;  ///< The object's own box is, within this one.
};

/// The upright boxes around a meta's detected objects. None if it is another kind of meta.
std::vector<LabelledBox> detected_objects(GstMeta* meta);

}  // namespace gpufilters
