// The output's size and pixel aspect ratio, among those that downstream allows.
#pragma once

#include "memory/gst_ref.hpp"
#include "video/motion.hpp"

namespace gpufilters {

/// Fixes both in `structure`, as near to `wanted` as the sizing and the structure let them be.
Geometry fixate_size(GstStructure* structure, const Geometry& wanted, Motion::Sizing sizing);

/// The least that the caps take, if all that they take is above the size limit.
std::optional<Geometry> oversize_demanded_by(const GstCaps* caps);

}  // namespace gpufilters
