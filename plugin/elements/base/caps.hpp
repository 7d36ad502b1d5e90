// Which caps on one pad go with which on the other.
#pragma once

#include <algorithm>
#include <optional>

#include "memory/gst_ref.hpp"
#include "video/frame.hpp"
#include "video/motion.hpp"

namespace gpufilters {

Ref<GstCaps> template_caps();

/// What the other pad can have when the pad of `direction` has `caps`. The same format comes first, and
/// system memory before CUDAMemory.
Ref<GstCaps> transform_caps(GstCaps* caps, GstPadDirection direction, const Motion& motion, bool with_cuda);

/// The size and pixel aspect ratio of one structure, if they are fixed.
std::optional<Geometry> geometry_of(const GstStructure* structure);

inline bool within_size_limit(const Geometry& frame) {
  return std::max(frame.width, frame.height) <= kMaxFrameSide;
}

}  // namespace gpufilters
