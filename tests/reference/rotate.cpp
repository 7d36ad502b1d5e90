#include "reference/rotate.hpp"

#include <cmath>
#include <numbers>

#include "reference/convert.hpp"

namespace reference {
namespace {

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

/// The sample (x, y) of a turned plane comes from `origin + x * across + y * down` in the source plane.
struct Mapping {
  Point origin, across, down;
};

Mapping mapping_of(const Picture& source, int component, const RotateSettings& settings) {
  const Size size = rotated_size(source.size(), settings);
  const Point pivot =
      settings.canvas == Canvas::keep ? Point{settings.center_x, settings.center_y} : Point{0.5, 0.5};
  const double scale = settings.canvas == Canvas::zoom ? share_inside(size, settings) : 1;
  const int span_x = source.format().span_x(component);
  const int span_y = source.format().span_y(component);
  const Point first = {settings.chroma_on_left ? 0 : (span_x - 1) / 2.0,
                       settings.chroma_on_top ? 0 : (span_y - 1) / 2.0};  // The first sample, in pixels.

  const auto step_back = [&](double dx, double dy) {
    const Point step = turn_back(dx * scale, dy * scale, settings);
    return Point{step.x / span_x, step.y / span_y};
  };
  const Point from_pivot =
      step_back(first.x - pivot.x * (size.width - 1), first.y - pivot.y * (size.height - 1));
  return {{(pivot.x * (source.width - 1) - first.x) / span_x + from_pivot.x,
           (pivot.y * (source.height - 1) - first.y) / span_y + from_pivot.y},
          step_back(span_x, 0),
          step_back(0, span_y)};
}

/// A position has 12 bits after the point, and its steps have 26.
double in_fixed_point(double origin, double across, double down, int x, int y) {
  const auto fixed = [](double value, int bits) { return std::llround(std::ldexp(value, bits)); };
  return std::ldexp(
      static_cast<double>(fixed(origin, 12) + ((x * fixed(across, 26) + y * fixed(down, 26)) >> 14)), -12);
}

Picture rotate_with(Arithmetic arithmetic, const Picture& picture, const Encoding& to,
                    const RotateSettings& settings) {
  if (const auto direction = equal_flip(settings)) return flip(picture, to, *direction);

  // These canvases show only the picture, so the fill must not reach them through the outer taps.
  const bool hides_fill = settings.canvas == Canvas::zoom || settings.canvas == Canvas::crop;
  const Border border = hides_fill && settings.border == Border::fill ? Border::clamp : settings.border;
  const std::array maps = {mapping_of(picture, 0, settings), mapping_of(picture, 1, settings)};
  const auto locate = [&](bool is_chroma, int x, int y) {
    const auto& [origin, across, down] = maps[is_chroma ? 1 : 0];
    if (arithmetic == Arithmetic::exact)
      return Point{origin.x + x * across.x + y * down.x, origin.y + x * across.y + y * down.y};
    return Point{in_fixed_point(origin.x, across.x, down.x, x, y),
                 in_fixed_point(origin.y, across.y, down.y, x, y)};
  };
  return convert(resample(picture, rotated_size(picture.size(), settings), locate,
                          {settings.interpolation, border, settings.fill_color}, arithmetic),
                 to);
}

}  // namespace

std::optional<Direction> equal_flip(const RotateSettings& settings) {
  if (std::fmod(settings.angle, 90) != 0) return std::nullopt;
  const int quarters = (static_cast<int>(std::fmod(settings.angle, 360) / 90) + 4) % 4;
  const bool centred =
      settings.canvas != Canvas::keep || (settings.center_x == 0.5 && settings.center_y == 0.5);
  if (quarters == 0) return Direction::identity;
  if (quarters == 2 && centred) return Direction::half_turn;
  if (settings.canvas == Canvas::expand) return quarters == 1 ? Direction::right_90 : Direction::left_90;
  return std::nullopt;
}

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
      return std::max(2, 2 * static_cast<int>(size * share / 2 + slack));
    };
    return {even_down(source.width), even_down(source.height)};
  }
  return source;
}

Picture rotate(const Picture& picture, const Encoding& to, const RotateSettings& settings) {
  return rotate_with(Arithmetic::integers, picture, to, settings);
}

Picture rotate_exactly(const Picture& picture, const Encoding& to, const RotateSettings& settings) {
  return rotate_with(Arithmetic::exact, picture, to, settings);
}

}  // namespace reference
