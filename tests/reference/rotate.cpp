#include "reference/rotate.hpp"

#include <cmath>
#include <numbers>

#include "reference/convert.hpp"
#include "reference/generators.hpp"

namespace reference {
namespace {

struct Point {
  double x, y;
};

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

/// One plane of the source, and what lies around it.
struct Surface {
  int operator()(int x, int y) const {
    if (border == Border::fill && !plane.contains(x, y)) return fill;
    return plane(fold(x, plane.width), fold(y, plane.height));
  }

  /// A mirror shows the edge sample twice.
  int fold(int index, int size) const {
    const auto modulo = [&](int period) { return (index % period + period) % period; };
    if (border == Border::wrap) return modulo(size);
    if (border == Border::mirror) return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
    return std::clamp(index, 0, size - 1);
  }

  const Plane& plane;
  Border border;
  int fill;
  int depth;
};

/// The weights of the samples at -1, 0, 1 and 2 for a point at `t`, from 0 to 1.
std::array<double, 4> tap_weights(double t, Interpolation interpolation) {
  if (interpolation == Interpolation::nearest) return {0, t < 0.5 ? 1.0 : 0.0, t < 0.5 ? 0.0 : 1.0, 0};
  if (interpolation == Interpolation::bilinear) return {0, 1 - t, t, 0};
  return {((2 - t) * t - 1) * t / 2, ((3 * t - 5) * t * t + 2) / 2, ((4 - 3 * t) * t + 1) * t / 2,
          (t - 1) * t * t / 2};
}

int sample_exactly(const Surface& surface, const Mapping& map, int x, int y, Interpolation interpolation) {
  const Point at = {map.origin.x + x * map.across.x + y * map.down.x,
                    map.origin.y + x * map.across.y + y * map.down.y};
  const int left = static_cast<int>(std::floor(at.x));
  const int top = static_cast<int>(std::floor(at.y));
  const auto across = tap_weights(at.x - left, interpolation);
  const auto down = tap_weights(at.y - top, interpolation);
  double sum = 0;
  for (int j = 0; j < 4; ++j) {
    for (int i = 0; i < 4; ++i) {
      if (across[i] != 0 && down[j] != 0) sum += across[i] * down[j] * surface(left + i - 1, top + j - 1);
    }
  }
  return static_cast<int>(std::lround(sum));
}

int64_t shift_rounded(int64_t value, int bits) { return (value + (int64_t{1} << (bits - 1))) >> bits; }

/// Four samples along one axis, from `first` on, with weights that sum to 4096.
struct Taps {
  int first;
  std::array<int64_t, 4> weights;
};

/// A position has 12 bits after the point and its steps have 26. Weights see only 8 of them.
Taps integer_taps(double origin, double across, double down, int x, int y, Interpolation interpolation) {
  const auto fixed = [](double value, int bits) { return std::llround(std::ldexp(value, bits)); };
  const int64_t position = fixed(origin, 12) + ((x * fixed(across, 26) + y * fixed(down, 26)) >> 14);
  const int64_t coarse = interpolation == Interpolation::nearest ? position >> 4 : shift_rounded(position, 4);
  const auto exact = tap_weights(static_cast<double>(coarse & 255) / 256, interpolation);
  const auto weight = [&](int tap) { return static_cast<int64_t>(std::floor(exact[tap] * 4096 + 0.5)); };
  return {static_cast<int>(coarse >> 8) - 1,
          {weight(0), 4096 - weight(0) - weight(2) - weight(3), weight(2), weight(3)}};
}

/// Each row's sum keeps 8 bits after the point; fewer beyond 10-bit samples, so that all fits in 32 bits.
int sample_in_integers(const Surface& surface, const Mapping& map, int x, int y,
                       Interpolation interpolation) {
  const Taps across = integer_taps(map.origin.x, map.across.x, map.down.x, x, y, interpolation);
  const Taps down = integer_taps(map.origin.y, map.across.y, map.down.y, x, y, interpolation);
  const int kept_bits = std::min(18 - surface.depth, 8);
  int64_t sum = 0;
  for (int j = 0; j < 4; ++j) {
    if (down.weights[j] == 0) continue;
    int64_t row = 0;
    for (int i = 0; i < 4; ++i) row += across.weights[i] * surface(across.first + i, down.first + j);
    sum += down.weights[j] * shift_rounded(row, 12 - kept_bits);
  }
  return static_cast<int>(shift_rounded(sum, 12 + kept_bits));
}

Picture rotate_with(decltype(sample_exactly) sample, const Picture& picture, const Encoding& to,
                    const RotateSettings& settings) {
  if (const auto direction = equal_flip(settings)) return flip(picture, to, *direction);

  // These canvases show only the picture, so the fill must not reach them through the outer taps.
  const bool hides_fill = settings.canvas == Canvas::zoom || settings.canvas == Canvas::crop;
  const Border border = hides_fill && settings.border == Border::fill ? Border::clamp : settings.border;
  const Pixel fill = deep_pixel_of(settings.fill_color, picture.encoding);
  const Format& format = picture.format();
  const Size size = rotated_size(picture.size(), settings);

  Picture result(picture.encoding, size.width, size.height);
  for (int c = 0; c < format.components(); ++c) {
    const Surface surface{picture.components[c], border, c < 3 ? fill.color[c] : fill.alpha, format.depth};
    const Mapping map = mapping_of(picture, c, settings);
    Plane& plane = result.components[c];
    plane = Plane::of(plane.width, plane.height, [&](int x, int y) {
      return std::clamp(sample(surface, map, x, y, settings.interpolation), 0, format.max_sample());
    });
  }
  return convert(result, to);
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
  return rotate_with(sample_in_integers, picture, to, settings);
}

Picture rotate_exactly(const Picture& picture, const Encoding& to, const RotateSettings& settings) {
  return rotate_with(sample_exactly, picture, to, settings);
}

}  // namespace reference
