#pragma once

namespace gpufilters {

struct Ratio {
  int numerator = 1;
  int denominator = 1;

  [[nodiscard]] double value() const { return 1.0 * numerator / denominator; }
  bool operator==(const Ratio&) const = default;
};

/// What a frame looks like on screen.
struct Geometry {
  int width = 0;
  int height = 0;
  Ratio pixel_aspect{};
  bool is_subsampled = false;  ///< How a picture is fitted into it depends on this too.

  bool operator==(const Geometry& other) const {
    return width == other.width && height == other.height && pixel_aspect == other.pixel_aspect;
  }
};

struct Rectangle {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool operator==(const Rectangle&) const = default;
};

struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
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

  /// This map, and then `next`.
  [[nodiscard]] Affine then(const Affine& next) const {
    const Affine directions{{}, next.per_x, next.per_y};
    return {next(origin), directions(per_x), directions(per_y)};
  }

  /// Whether upright rectangles stay upright rectangles.
  [[nodiscard]] bool keeps_axes() const {
    return (per_x.y == 0 && per_y.x == 0) || (per_x.x == 0 && per_y.y == 0);
  }

  /// Not finite if the map collapses the plane.
  [[nodiscard]] Affine inverse() const {
    const double area = per_x.x * per_y.y - per_y.x * per_x.y;
    return Affine{{}, {per_y.y / area, -per_x.y / area}, {-per_y.x / area, per_x.x / area}}.taking(origin,
                                                                                                   {});
  }
};

}  // namespace gpufilters
