// What travels with a frame.
#pragma once

#include "memory/video_format.hpp"
#include "video/motion.hpp"

namespace gpufilters {

/// Gives a new buffer the input's times, flags and metas, except those that describe the input's memory.
/// Regions then count from the corner of the crop that was applied, if any.
void copy_metadata(GstBuffer* target, GstBuffer* source, const VideoFormat& input);

/// Makes a writable buffer's regions and field flags follow its pixels, and drops the metas that cannot.
void move_metadata(GstBuffer* buffer, const Motion& motion, const VideoFormat& input,
                   const VideoFormat& output);

/// Moves a navigation event's pointer from the output's picture to the input's. Takes and returns the event.
GstEvent* move_pointer(GstEvent* event, const Affine& target_to_source);

}  // namespace gpufilters
