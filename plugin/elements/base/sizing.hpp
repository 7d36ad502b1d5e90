// The output's size and pixel aspect ratio, among those that downstream allows.
#pragma once

#include <optional>
#include <vector>

#include "memory/gst_ref.hpp"
#include "video/motion.hpp"

namespace gpufilters {

struct ChosenSize {
  Geometry frame;
  bool has_source_shape = false;  ///< But for a rounding of its size.
};

/// Fixes both in `structure`, as near to `wanted` as the sizing and the structure let them be.
ChosenSize fixate_size(GstStructure* structure, const Geometry& wanted, Motion::Sizing sizing);

/// For each structure of `allowed`, how bad its size would be. A side that `downstream` fixes in its first
/// choice is best, as a window's is; otherwise the least change.
std::vector<double> size_costs(const GstCaps* allowed, const GstCaps* downstream, const Geometry& wanted,
                               Motion::Sizing sizing);

/// The least that the caps take, if all that they take is above the size limit.
std::optional<Geometry> oversize_demanded_by(const GstCaps* caps);

}  // namespace gpufilters
