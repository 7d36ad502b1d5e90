// The eight ways to move a frame without resampling it.
#pragma once

#include "video/geometry.hpp"

namespace gpufilters {

/// In the order of GstVideoOrientationMethod.
enum class Direction {
  Identity,
  Clockwise,
  Half,
  Counterclockwise,
  Horizontal,
  Vertical,
  Transpose,
  AntiTranspose
};

/// A direction as mirrors of the source, followed by an exchange of rows and columns.
struct Reflections {
  static Reflections of(Direction direction);

  bool reverse_columns;
  bool reverse_rows;
  bool transpose;
};

Geometry flipped(const Geometry& input, Direction direction);
Affine flip_target_to_source(const Geometry& input, Direction direction);

}  // namespace gpufilters
