#pragma once

#include "video/geometry.hpp"

namespace gpufilters {

// The C library has these numbers too.
enum class Fit { Pad, Stretch, Crop };
enum class ScaleMethod { Bilinear, Nearest, Area, Bicubic, Lanczos };

/// Which part of a source goes where in a target of another size or shape.
struct Fitting {
  static Fitting of(const Geometry& input, const Geometry& output, Fit fit);

  [[nodiscard]] Affine target_to_source() const;
  /// Whether every pixel stays where it is.
  [[nodiscard]] bool is_identity(const Geometry& input, const Geometry& output) const;

  bool operator==(const Fitting&) const = default;

  Point corner;  ///< Of the part that is shown, from the source's own corner.
  Point size;
  Rectangle picture;  ///< Of the target. The rest is bars.
};

}  // namespace gpufilters
