#include "video/point_map.hpp"

#include <algorithm>
#include <cmath>

namespace gpufilters {
namespace {

constexpr Affine kToCentres{{-0.5, -0.5}};
constexpr Affine kToCorner{{0.5, 0.5}};

}  // namespace

PointMap::PointMap(const Affine& target_to_source)
    : to_source_(target_to_source),
      to_target_(target_to_source.inverse()),
      affine_to_target_(kToCentres.then(target_to_source.inverse()).then(kToCorner)) {}

std::optional<Point> PointMap::apply(const Function& function, Point point) {
  const std::optional<Point> moved = function(kToCentres(point));
  if (!moved || !std::isfinite(moved->x) || !std::isfinite(moved->y)) return std::nullopt;
  return kToCorner(*moved);
}

std::optional<Rectangle> PointMap::to_target(Point corner, Point size, const Geometry& target) const {
  const int steps = affine_to_target_ ? 1 : 32;  // Any other map may bend the sides.
  Point low{HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL};
  for (int step = 0; step < steps; ++step) {
    const double along = 1.0 * step / steps;
    for (const Point rim : {Point{along, 0}, Point{1, along}, Point{1 - along, 1}, Point{0, 1 - along}}) {
      const std::optional<Point> moved = to_target({corner.x + rim.x * size.x, corner.y + rim.y * size.y});
      if (!moved) continue;
      low = {std::min(low.x, moved->x), std::min(low.y, moved->y)};
      high = {std::max(high.x, moved->x), std::max(high.y, moved->y)};
    }
  }
  if (low.x > high.x) return std::nullopt;

  constexpr double kSlack = 1e-6;
  const auto clip = [](double value, int limit) {
    return static_cast<int>(std::clamp<double>(value, 0, limit));
  };
  Rectangle box{clip(std::floor(low.x + kSlack), target.width),
                clip(std::floor(low.y + kSlack), target.height)};
  box.width = clip(std::ceil(high.x - kSlack), target.width) - box.x;
  box.height = clip(std::ceil(high.y - kSlack), target.height) - box.y;
  const bool had_area = size.x > 0 && size.y > 0;
  return !had_area || (box.width > 0 && box.height > 0) ? std::optional(box) : std::nullopt;
}

}  // namespace gpufilters
