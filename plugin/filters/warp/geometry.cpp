#include "filters/warp/geometry.hpp"

#include <algorithm>
#include <memory>

namespace gpufilters {
namespace {

/// No lens has a rim farther out: this is all but a right angle from the axis.
constexpr double kFarthestSquare = 1e9;

/// From the lens's plane to the input's pixels. With no camera, that plane has its origin in the middle.
Affine camera_for(const WarpShape& shape, const Geometry& input) {
  if (shape.camera.empty()) return {{(input.width - 1) / 2.0, (input.height - 1) / 2.0}};
  const Affine own{{shape.camera[2], shape.camera[3]}, {shape.camera[0], 0}, {shape.skew, shape.camera[1]}};
  if (shape.calibrated_width == 0) return own;
  const Point scale{1.0 * input.width / shape.calibrated_width, 1.0 * input.height / shape.calibrated_height};
  return own.then({{(scale.x - 1) / 2, (scale.y - 1) / 2}, {scale.x, 0}, {0, scale.y}});
}

/// Empty if it would bend nothing.
std::optional<Lens> lens_of(const WarpShape& shape) {
  Lens lens{.model = shape.lens};
  std::ranges::copy(shape.distortion, lens.k.begin());
  return shape.camera.empty() || (lens == Lens{} && shape.skew == 0) ? std::nullopt : std::optional(lens);
}

/// From the output to the undistorted picture.
Homography perspective_of(const WarpShape& shape, const Geometry& output) {
  if (const auto inverse = shape.inverse_matrix())
    return inverse->facing({(output.width - 1) / 2.0, (output.height - 1) / 2.0});
  const auto square = shape.from_unit_square();
  if (!square) return {};
  const double width = std::max(output.width - 1, 1);
  const double height = std::max(output.height - 1, 1);
  return Homography{{height, 0, 0, 0, width, 0, 0, 0, width * height}}.then(*square);
}

}  // namespace

std::optional<Homography> WarpShape::from_unit_square() const {
  if (corners.size() != 8) return std::nullopt;
  const auto corner = [&](std::size_t i) { return Point{corners[2 * i], corners[2 * i + 1]}; };
  return Homography::from_unit_square({corner(0), corner(1), corner(2), corner(3)});
}

std::optional<Homography> WarpShape::inverse_matrix() const {
  Homography forward;
  if (matrix.size() != forward.m.size()) return std::nullopt;
  std::ranges::copy(matrix, forward.m.begin());
  return forward.inverse();
}

bool WarpShape::is_bare() const {
  return corners.empty() && matrix.empty() && width == 0 && height == 0 && zoom == 1 && !lens_of(*this);
}

Geometry WarpShape::output_for(const Geometry& input) const {
  Geometry output = input;
  output.width = width > 0 ? width : input.width;
  output.height = height > 0 ? height : input.height;
  return output;
}

SourceMap WarpShape::source_map(const Geometry& input) const {
  const Homography perspective = perspective_of(*this, output_for(input));
  const Affine to_pixels = camera_for(*this, input);
  const Point centre = to_pixels.origin;
  if (const std::optional<Lens> bending = lens_of(*this)) {
    const Point focal{to_pixels.per_x.x, to_pixels.per_y.y};
    const Point step{1 / (focal.x * zoom), 1 / (focal.y * zoom)};
    // As in OpenCV's maps, skew counts on the undistorted side alone.
    const Affine to_lens =
        Affine{{}, {step.x, 0}, {-to_pixels.per_y.x * step.y * step.x, step.y}}.taking(centre, {});
    return CurvedMap{perspective.then(Homography::of(to_lens)), bending, focal, centre};
  }
  const Homography flat =
      perspective.then(Homography::of(Affine{{}, {1 / zoom, 0}, {0, 1 / zoom}}.taking(centre, centre)));
  if (const std::optional<Affine> affine = flat.as_affine()) return *affine;
  return CurvedMap{flat};
}

PointMap WarpShape::point_map(const Geometry& input) const {
  const SourceMap map = source_map(input);
  if (const auto* affine = std::get_if<Affine>(&map)) return PointMap(*affine);

  const auto& curved = std::get<CurvedMap>(map);
  // Most frames have no point to move, so the rim is found only when one does.
  const auto rim = [lens = curved.lens, found = std::make_shared<std::optional<double>>()] {
    if (!*found) *found = lens->last_square(kFarthestSquare);
    return **found;
  };
  const Affine to_pixels{curved.offset, {curved.scale.x, 0}, {0, curved.scale.y}};
  return {[=](Point point) -> std::optional<Point> {
            const std::optional<Point> flat = curved.perspective(point);
            if (!flat || !curved.lens) return flat;
            if (flat->x * flat->x + flat->y * flat->y > rim()) return std::nullopt;
            const std::optional<Point> seen = curved.lens->distorted(*flat);
            return seen ? std::optional(to_pixels(*seen)) : std::nullopt;
          },
          [=, back = curved.perspective.inverse()](Point point) -> std::optional<Point> {
            const std::optional<Point> flat =
                curved.lens ? curved.lens->undistorted(to_pixels.inverse()(point), rim()) : point;
            return flat && back ? (*back)(*flat) : std::nullopt;
          },
          input};
}

}  // namespace gpufilters
