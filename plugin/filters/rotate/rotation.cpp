#include "filters/rotate/rotation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace gpufilters {
namespace {

/// Keeps a size that is whole in exact arithmetic from being rounded past itself.
constexpr double kSlack = 1e-6;

/// Of an angle in (-360, 360).
std::optional<int> quarter_turns(double degrees) {
  if (std::fmod(degrees, 90) != 0) return std::nullopt;
  return (static_cast<int>(degrees / 90) + 4) % 4;
}

/// Exact at right angles.
Point cosine_and_sine(double degrees) {
  if (const auto turns = quarter_turns(degrees))
    return std::array<Point, 4>{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}}[*turns];
  const double radians = degrees * std::numbers::pi / 180;
  return {std::cos(radians), std::sin(radians)};
}

std::optional<Direction> as_flip(double degrees, const RotateSettings& settings) {
  const auto turns = quarter_turns(degrees);
  const bool about_centre =
      settings.canvas != Canvas::Keep || (settings.center_x == 0.5 && settings.center_y == 0.5);
  if (!turns || (*turns != 0 && !about_centre) || (*turns % 2 != 0 && settings.canvas != Canvas::Expand)) {
    return std::nullopt;
  }
  return static_cast<Direction>(*turns);
}

Point point_at(const Geometry& frame, double x, double y) {
  return {x * (frame.width - 1), y * (frame.height - 1)};
}

/// The width and height of the box around a `size` that `map` has turned.
Point bounds(const Affine& map, Point size) {
  return {std::abs(map.per_x.x) * size.x + std::abs(map.per_y.x) * size.y,
          std::abs(map.per_x.y) * size.x + std::abs(map.per_y.y) * size.y};
}

/// The largest part of the frame's size whose pixel centres all turn to within the frame's.
double inscribed_fraction(const Affine& map, const Geometry& frame) {
  const Point room = point_at(frame, 1, 1);
  const Point needed = bounds(map, room);
  return std::min(needed.x > 0 ? room.x / needed.x : 1, needed.y > 0 ? room.y / needed.y : 1);
}

int even(double halves) { return 2 * static_cast<int>(std::clamp(halves, 1.0, 1e8)); }

}  // namespace

Rotation Rotation::of(const Geometry& input, const RotateSettings& settings) {
  const double degrees = std::fmod(settings.angle, 360);
  if (const auto flip = as_flip(degrees, settings)) {
    return {flipped(input, *flip), flip_target_to_source(input, *flip), flip};
  }

  // The turn happens on screen, where a pixel is `aspect` wide and 1 high.
  const double aspect = static_cast<double>(input.pixel_aspect.numerator) / input.pixel_aspect.denominator;
  const auto [cosine, sine] = cosine_and_sine(degrees);
  Affine map{{}, {cosine, -sine * aspect}, {sine / aspect, cosine}};

  Geometry output = input;
  const double fraction = std::min(inscribed_fraction(map, input), 1.0);
  if (settings.canvas == Canvas::Expand) {
    const Point size = bounds(map, {1.0 * input.width, 1.0 * input.height});
    output.width = even(std::ceil(size.x / 2 - kSlack));
    output.height = even(std::ceil(size.y / 2 - kSlack));
  } else if (settings.canvas == Canvas::Crop) {
    output.width = even(std::floor(input.width * fraction / 2 + kSlack));
    output.height = even(std::floor(input.height * fraction / 2 + kSlack));
  } else if (settings.canvas == Canvas::Zoom) {
    map = {{},
           {map.per_x.x * fraction, map.per_x.y * fraction},
           {map.per_y.x * fraction, map.per_y.y * fraction}};
  }

  const Point pivot =
      settings.canvas == Canvas::Keep ? Point{settings.center_x, settings.center_y} : Point{0.5, 0.5};
  return {output, map.taking(point_at(output, pivot.x, pivot.y), point_at(input, pivot.x, pivot.y)),
          std::nullopt};
}

}  // namespace gpufilters
