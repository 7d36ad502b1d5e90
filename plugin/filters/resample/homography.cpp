#include "filters/resample/homography.hpp"

#include <algorithm>
#include <cmath>

namespace gpufilters {
namespace {

/// A difference below this share of its terms is rounding error.
constexpr double kNoise = 1e-12;

/// By a power of two, which is exact, so that products of its entries stay in range.
Homography normalised(Homography map) {
  int exponent = 0;
  std::frexp(std::ranges::max(map.m, {}, [](double entry) { return std::abs(entry); }), &exponent);
  for (double& entry : map.m) entry = std::ldexp(entry, -exponent);
  return map;
}

Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }

bool is_convex(const std::array<Point, 4>& corners) {
  int turns = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    const Point in = corners[(i + 1) % 4] - corners[i];
    const Point out = corners[(i + 2) % 4] - corners[(i + 1) % 4];
    const double least = kNoise * std::hypot(in.x, in.y) * std::hypot(out.x, out.y);
    turns += cross(in, out) > least ? 1 : cross(in, out) < -least ? -1 : 0;
  }
  return std::abs(turns) == 4;
}

}  // namespace

Homography Homography::of(const Affine& map) {
  return {{map.per_x.x, map.per_y.x, map.origin.x, map.per_x.y, map.per_y.y, map.origin.y, 0, 0, 1}};
}

std::optional<Homography> Homography::from_unit_square(const std::array<Point, 4>& corners) {
  if (!is_convex(corners)) return std::nullopt;
  const auto& [first, right, far, down] = corners;
  const Point excess = (first - right) - (down - far);
  const double area = cross(right - far, down - far);
  const double across = cross(excess, down - far) / area;
  const double below = cross(right - far, excess) / area;
  const Homography map{{right.x * (1 + across) - first.x, down.x * (1 + below) - first.x, first.x,
                        right.y * (1 + across) - first.y, down.y * (1 + below) - first.y, first.y, across,
                        below, 1}};
  return map.inverse() ? std::optional(map) : std::nullopt;
}

std::optional<Point> Homography::operator()(Point point) const {
  const double divisor = depth(point);
  if (!(divisor > 0)) return std::nullopt;
  return Point{(m[0] * point.x + m[1] * point.y + m[2]) / divisor,
               (m[3] * point.x + m[4] * point.y + m[5]) / divisor};
}

Homography Homography::then(const Homography& next) const {
  const Homography first = normalised(*this);
  const Homography second = normalised(next);
  Homography both{{}};
  for (std::size_t i = 0; i < 9; ++i) {
    for (std::size_t k = 0; k < 3; ++k) both.m[i] += second.m[i / 3 * 3 + k] * first.m[3 * k + i % 3];
  }
  return both;
}

std::optional<Homography> Homography::inverse() const {
  const Homography own = normalised(*this);
  const auto at = [&](std::size_t row, std::size_t column) { return own.m[row % 3 * 3 + column % 3]; };
  Homography adjugate;
  double determinant = 0;
  double terms = 0;
  for (std::size_t i = 0; i < 9; ++i) {
    const std::size_t row = i % 3;
    const std::size_t column = i / 3;
    const double added = at(row + 1, column + 1) * at(row + 2, column + 2);
    const double taken = at(row + 1, column + 2) * at(row + 2, column + 1);
    adjugate.m[i] = added - taken;
    if (row != 0) continue;
    determinant += at(0, column) * adjugate.m[i];
    terms += std::abs(at(0, column)) * (std::abs(added) + std::abs(taken));
  }
  if (!(std::abs(determinant) > kNoise * terms)) return std::nullopt;
  for (double& entry : adjugate.m) entry = determinant > 0 ? entry : -entry;
  return normalised(adjugate);
}

Homography Homography::facing(Point point) const {
  Homography turned = *this;
  for (double& entry : turned.m) entry = depth(point) < 0 ? -entry : entry;
  return turned;
}

std::optional<Affine> Homography::as_affine() const {
  if (m[6] != 0 || m[7] != 0 || !(m[8] > 0)) return std::nullopt;
  return Affine{{m[2] / m[8], m[5] / m[8]}, {m[0] / m[8], m[3] / m[8]}, {m[1] / m[8], m[4] / m[8]}};
}

}  // namespace gpufilters
