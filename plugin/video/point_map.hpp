#pragma once

#include <functional>
#include <optional>

#include "video/geometry.hpp"

namespace gpufilters {

/// Where the points of a source land in a target, and back. Coordinates count from a frame's corner, as those
/// of metas and pointers do. A point may have no counterpart.
class PointMap {
 public:
  /// Between pixel centres, as filters count.
  using Function = std::function<std::optional<Point>(Point)>;

  explicit PointMap(const Affine& target_to_source = {});
  PointMap(Function to_source, Function to_target, const Geometry& source)
      : to_source_(std::move(to_source)), to_target_(std::move(to_target)), source_(source) {}

  [[nodiscard]] std::optional<Point> to_source(Point point) const { return apply(to_source_, point); }
  [[nodiscard]] std::optional<Point> to_target(Point point) const { return apply(to_target_, point); }
  /// The same as `to_target`, if that is affine.
  [[nodiscard]] const std::optional<Affine>& affine_to_target() const { return affine_to_target_; }

  /// The box around where a rectangle of the source lands, within the target. Empty if nothing is left of it.
  [[nodiscard]] std::optional<Rectangle> to_target(Point corner, Point size, const Geometry& target) const;

 private:
  class Bounds;

  [[nodiscard]] Bounds bent_bounds(Point low, Point high, const Geometry& target) const;
  static std::optional<Point> apply(const Function& function, Point point);

  Function to_source_;
  Function to_target_;
  std::optional<Affine> affine_to_target_;
  Geometry source_{};  ///< Unless it is affine.
};

}  // namespace gpufilters
