// What travels with a frame.
#pragma once

#include "memory/video_format.hpp"
#include "video/motion.hpp"

namespace gpufilters {

void copy_meta(GstBuffer* target, GstMeta* meta, GstBuffer* source);

/// Gives a new `target` the source's times, flags and metas, except those that describe its memory. Metas
/// with coordinates, and field flags, follow the pixels through the source's crop and the motion; those that
/// cannot are dropped, though detected objects stay as regions of interest. `source` is null if the frame was
/// changed in place.
void carry_metadata(GstBuffer* target, GstBuffer* source, const Motion& motion, const VideoFormat& input,
                    const VideoFormat& output);

}  // namespace gpufilters
