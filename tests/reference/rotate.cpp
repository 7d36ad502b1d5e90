#include "reference/rotate.hpp"

#include <cmath>
#include <numbers>
#include <optional>

#include "reference/convert.hpp"
#include "reference/flip.hpp"
#include "reference/generators.hpp"

namespace reference {
namespace {

struct Point {
  double x, y;
};

/// The flip that a rotation equals, if there is one.
std::optional<Direction> equal_flip(const RotateSettings& settings) {
  const bool centred =
      settings.canvas != Canvas::keep || (settings.center_x == 0.5 && settings.center_y == 0.5);
  if (!centred || std::fmod(settings.angle, 90) != 0) return std::nullopt;
  const int quarters = (static_cast<int>(std::fmod(settings.angle, 360) / 90) + 4) % 4;
  if (quarters % 2 == 1 && settings.canvas != Canvas::expand) return std::nullopt;
  return std::array{Direction::identity, Direction::right_90, Direction::half_turn, Direction::left_90}.at(
      quarters);
}

/// A step of (dx, dy) pixels in the output, as a step in the source.
Point turn_back(double dx, double dy, const RotateSettings& settings) {
  const double radians = std::fmod(settings.angle, 360) * std::numbers::pi / 180;
  const double cos = std::cos(radians);
  const double sin = std::sin(radians);
  return {cos * dx + sin * dy / settings.pixel_aspect, cos * dy - sin * dx * settings.pixel_aspect};
}

/// The width and height of the upright box around a turned one.
Point bounds(double width, double height, const RotateSettings& settings) {
  const Point across = turn_back(width, 0, settings);
  const Point down = turn_back(0, height, settings);
  return {std::abs(across.x) + std::abs(down.x), std::abs(across.y) + std::abs(down.y)};
}

/// The largest share of the frame, about its centre, whose pixel centres stay among the source's when turned.
double share_inside(Size size, const RotateSettings& settings) {
  const Point needed = bounds(size.width - 1, size.height - 1, settings);
  double share = 1;
  if (needed.x > 0) share = std::min(share, (size.width - 1) / needed.x);
  if (needed.y > 0) share = std::min(share, (size.height - 1) / needed.y);
  return share;
}

/// The index inside 0..size - 1 that stands for `index`, or -1 for the fill colour.
int apply_border(int index, int size, Border border) {
  const auto modulo = [&](int period) { return (index % period + period) % period; };
  switch (border) {
    case Border::clamp: return std::clamp(index, 0, size - 1);
    case Border::wrap: return modulo(size);
    case Border::mirror: return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
    case Border::fill: break;
  }
  return index >= 0 && index < size ? index : -1;
}

/// The weights of the samples at -1, 0, 1 and 2 for a point at `t`, from 0 to 1.
std::array<double, 4> tap_weights(double t, Interpolation interpolation) {
  if (interpolation == Interpolation::nearest) return {0, t < 0.5 ? 1.0 : 0.0, t < 0.5 ? 0.0 : 1.0, 0};
  if (interpolation == Interpolation::bilinear) return {0, 1 - t, t, 0};
  return {((2 - t) * t - 1) * t / 2, ((3 * t - 5) * t * t + 2) / 2, ((4 - 3 * t) * t + 1) * t / 2,
          (t - 1) * t * t / 2};
}

double interpolate(const Plane& plane, Point at, int fill, const RotateSettings& settings) {
  const int left = static_cast<int>(std::floor(at.x));
  const int top = static_cast<int>(std::floor(at.y));
  const auto across = tap_weights(at.x - left, settings.interpolation);
  const auto down = tap_weights(at.y - top, settings.interpolation);
  double sum = 0;
  for (int j = 0; j < 4; ++j) {
    for (int i = 0; i < 4; ++i) {
      const double weight = across.at(i) * down.at(j);
      if (weight == 0) continue;
      const int x = apply_border(left + i - 1, plane.width, settings.border);
      const int y = apply_border(top + j - 1, plane.height, settings.border);
      sum += weight * (x < 0 || y < 0 ? fill : plane(x, y));
    }
  }
  return sum;
}

}  // namespace

Size rotated_size(Size source, const RotateSettings& settings) {
  constexpr double slack = 1e-6;  // so that a whole number which floating point just missed stays whole
  if (const auto direction = equal_flip(settings)) {
    return swaps_sides(*direction) ? Size{source.height, source.width} : source;
  }
  if (settings.canvas == Canvas::expand) {
    const auto even_up = [](double size) { return 2 * static_cast<int>(std::ceil(size / 2 - slack)); };
    const Point box = bounds(source.width, source.height, settings);
    return {even_up(box.x), even_up(box.y)};
  }
  if (settings.canvas == Canvas::crop) {
    const double share = share_inside(source, settings);
    const auto even_down = [&](int size) {
      return std::max(2, 2 * static_cast<int>(((size - 1) * share + 1) / 2 + slack));
    };
    return {even_down(source.width), even_down(source.height)};
  }
  return source;
}

Picture rotate(const Picture& picture, const Encoding& to, const RotateSettings& settings) {
  if (const auto direction = equal_flip(settings)) return flip(picture, to, *direction);

  const Format& format = picture.format();
  const Size size = rotated_size(picture.size(), settings);
  const Point pivot =
      settings.canvas == Canvas::keep ? Point{settings.center_x, settings.center_y} : Point{0.5, 0.5};
  const double scale = settings.canvas == Canvas::zoom ? share_inside(size, settings) : 1;
  const Point across = turn_back(scale, 0, settings);
  const Point down = turn_back(0, scale, settings);
  const Picture fill = flat(picture.encoding, 1, 1, settings.fill_color);

  Picture result(picture.encoding, size.width, size.height);
  for (int c = 0; c < format.components(); ++c) {
    // A subsampled sample lies in the middle of the pixels that it covers.
    const int span_x = format.span_x(c);
    const int span_y = format.span_y(c);
    Plane& plane = result.components[c];
    plane = Plane::of(plane.width, plane.height, [&](int column, int row) {
      const double dx = (column + 0.5) * span_x - 0.5 - pivot.x * (size.width - 1);
      const double dy = (row + 0.5) * span_y - 0.5 - pivot.y * (size.height - 1);
      const double x = pivot.x * (picture.width - 1) + across.x * dx + down.x * dy;
      const double y = pivot.y * (picture.height - 1) + across.y * dx + down.y * dy;
      const Point at{(x + 0.5) / span_x - 0.5, (y + 0.5) / span_y - 0.5};
      const double value = interpolate(picture.components[c], at, fill.components[c](0, 0), settings);
      return std::clamp(static_cast<int>(std::lround(value)), 0, format.max_sample());
    });
  }
  return convert(result, to);
}

}  // namespace reference
