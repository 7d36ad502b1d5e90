#pragma once

#include <array>
#include <optional>

#include "video/geometry.hpp"

namespace gpufilters {

/// A perspective map: a 3 x 3 matrix, row by row, that takes (x, y, 1) to a point times its depth. Points of
/// positive depth are in front of the horizon.
struct Homography {
  static Homography of(const Affine& map);
  /// Takes (0, 0), (1, 0), (1, 1) and (0, 1) to the corners. Empty unless those are strictly convex.
  static std::optional<Homography> from_unit_square(const std::array<Point, 4>& corners);

  [[nodiscard]] double depth(Point point) const { return m[6] * point.x + m[7] * point.y + m[8]; }
  /// Empty beyond the horizon.
  [[nodiscard]] std::optional<Point> operator()(Point point) const;
  /// This map, and then `next`.
  [[nodiscard]] Homography then(const Homography& next) const;
  /// With the same side in front. Empty if there is none, as far as doubles can tell.
  [[nodiscard]] std::optional<Homography> inverse() const;
  /// The same map, with the side that holds `point` in front.
  [[nodiscard]] Homography facing(Point point) const;
  [[nodiscard]] std::optional<Affine> as_affine() const;

  std::array<double, 9> m = {1, 0, 0, 0, 1, 0, 0, 0, 1};
};

}  // namespace gpufilters
