#pragma once

namespace gpufilters {

struct Point {
  double x = 0;
  double y = 0;
};

/// Maps `p` to `origin + p.x * per_x + p.y * per_y`. Whole coordinates are pixel centres.
struct Affine {
  Point origin;
  Point per_x{1, 0};
  Point per_y{0, 1};

  [[nodiscard]] Point operator()(Point p) const {
    return {origin.x + p.x * per_x.x + p.y * per_y.x, origin.y + p.x * per_x.y + p.y * per_y.y};
  }

  /// The same directions, with the origin that takes `from` to `to`.
  [[nodiscard]] Affine taking(Point from, Point to) const {
    const Point moved = Affine{{}, per_x, per_y}(from);
    return {{to.x - moved.x, to.y - moved.y}, per_x, per_y};
  }

  /// Not finite if the map collapses the plane.
  [[nodiscard]] Affine inverse() const {
    const double area = per_x.x * per_y.y - per_y.x * per_x.y;
    return Affine{{}, {per_y.y / area, -per_x.y / area}, {-per_y.x / area, per_x.x / area}}.taking(origin,
                                                                                                   {});
  }
};

}  // namespace gpufilters
