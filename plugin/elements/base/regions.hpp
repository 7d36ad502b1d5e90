// The regions that detectors have marked on a frame.
#pragma once

#include <vector>

#include "memory/video_format.hpp"

namespace gpufilters {

/// Detectors put a box that starts outside the frame into unsigned fields as it is.
Rectangle rectangle_of(guint x, guint y, guint width, guint height);

/// The buffer's regions of interest and detected objects, within the part that it shows. With a `label`, only
/// those that have it.
std::vector<Rectangle> regions_of(GstBuffer* buffer, const VideoFormat& format, const std::string& label);

}  // namespace gpufilters
