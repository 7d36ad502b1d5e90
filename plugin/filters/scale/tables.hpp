// A scaling's weights, in the tables that kernels/scale.cl reads.
#pragma once

#include <vector>

#include "filters/scale/fitting.hpp"
#include "kernel_arguments.hpp"
#include "video/frame.hpp"

namespace gpufilters {

/// One plane of a source, and the same in the target's picture.
struct PlaneScaling {
  const FrameInfo& input;
  const FrameInfo& output;
  Fitting fitting;
  bool is_chroma;
  bool by_fields;
  ScaleMethod method;
  bool antialias;
};

/// Appends the plane's tables, and sets the fields that describe them and the target's size. The source's
/// `step` is set already. A `tile_width` of 0 says that the taps do not suit tiles. Returns the `row_pairs`
/// of scale_by_two_taps, or 0 if the plane has too many taps or too few channels for that.
int add_tables(const PlaneScaling& scaling, kernel::ScaledPlane& plane, std::vector<int>& tables);

/// The same for pick_nearest.
kernel::Picking add_nearest_tables(const PlaneScaling& scaling, std::vector<int>& tables);

}  // namespace gpufilters
