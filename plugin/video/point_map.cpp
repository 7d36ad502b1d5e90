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

class PointMap::Bounds {
 public:
  void include(const std::optional<Point>& point, Point margin = {}) {
    if (!point) return;
    low = {std::min(low.x, point->x - margin.x), std::min(low.y, point->y - margin.y)};
    high = {std::max(high.x, point->x + margin.x), std::max(high.y, point->y + margin.y)};
  }

  Point low{HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL};
};

PointMap::Bounds PointMap::bent_bounds(Point low, Point high, const Geometry& target) const {
  constexpr int kSteps = 32;
  // From 0 to 4, round the outline.
  const auto landing = [&](double way) {
    const double across = std::clamp(way, 0.0, 1.0) - std::clamp(way - 2, 0.0, 1.0);
    const double down = std::clamp(way - 1, 0.0, 1.0) - std::clamp(way - 3, 0.0, 1.0);
    return to_target({std::lerp(low.x, high.x, across), std::lerp(low.y, high.y, down)});
  };
  const Point cell{1.0 * target.width / kSteps, 1.0 * target.height / kSteps};
  Bounds bounds;
  bool has_whole_outline = true;
  std::optional<Point> last = landing(0);
  for (int step = 1; step <= 4 * kSteps; ++step) {
    const std::optional<Point> next = landing(1.0 * step / kSteps);
    bounds.include(next);
    has_whole_outline &= next.has_value();
    if (last.has_value() != next.has_value()) {
      // Towards a horizon or a lens's rim the map stretches without limit, so close in on it.
      double lands = (step - (last ? 1.0 : 0.0)) / kSteps;
      double lost = (step - (last ? 0.0 : 1.0)) / kSteps;
      for (int halving = 0; halving < 16; ++halving) {
        const std::optional<Point> middle = landing((lands + lost) / 2);
        bounds.include(middle, {2, 2});
        (middle ? lands : lost) = (lands + lost) / 2;
      }
    }
    last = next;
  }
  // What has lost part of its outline is sought from the target's side too.
  for (int row = 0; !has_whole_outline && row <= kSteps; ++row) {
    for (int column = 0; column <= kSteps; ++column) {
      const Point place{column * cell.x, row * cell.y};
      const std::optional<Point> shown = to_source(place);
      if (shown && shown->x >= low.x && shown->x <= high.x && shown->y >= low.y && shown->y <= high.y)
        bounds.include(place, cell);
    }
  }
  return bounds;
}

std::optional<Rectangle> PointMap::to_target(Point corner, Point size, const Geometry& target) const {
  const Point far{corner.x + size.x, corner.y + size.y};
  Bounds bounds;
  if (affine_to_target_) {
    for (const Point point : {corner, Point{far.x, corner.y}, far, Point{corner.x, far.y}})
      bounds.include(to_target(point));
  } else if (far.x >= 0 && far.y >= 0 && corner.x <= source_.width && corner.y <= source_.height) {
    bounds = bent_bounds({std::max(corner.x, 0.0), std::max(corner.y, 0.0)},
                         {std::min<double>(far.x, source_.width), std::min<double>(far.y, source_.height)},
                         target);
  }
  const auto [low, high] = bounds;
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
