#include "filters/resample/lens.hpp"

#include <algorithm>
#include <cmath>

namespace gpufilters {
namespace {

double square_of(Point point) { return point.x * point.x + point.y * point.y; }

}  // namespace

double Lens::radial_factor(double square) const {
  if (model == LensModel::Pinhole)
    return (1 + square * (k[0] + square * (k[1] + square * k[4]))) /
           (1 + square * (k[5] + square * (k[6] + square * k[7])));
  if (square == 0) return 1;
  const double angle = std::atan(std::sqrt(square));
  const double t = angle * angle;
  return angle * (1 + t * (k[0] + t * (k[1] + t * (k[2] + t * k[3])))) / std::sqrt(square);
}

bool Lens::has_sensor_terms() const {
  return model == LensModel::Pinhole &&
         std::any_of(k.begin() + 8, k.end(), [](double term) { return term != 0; });
}

Homography Lens::tilt() const {
  const double about_x = k[12];
  const double about_y = k[13];
  return {{1 / std::cos(about_y), 0, 0,                                       //
           -std::tan(about_x) * std::tan(about_y), 1 / std::cos(about_x), 0,  //
           std::tan(about_y) / std::cos(about_x), -std::tan(about_x), 1}};
}

double Lens::last_square(double most) const {
  const auto bent = [this](double radius) { return radius * radial_factor(radius * radius); };
  // Steps of a fiftieth pass over a pole that a zero all but cancels, which fitted rational models often
  // have.
  double inner = 0;
  double middle = 0;
  double outer = 1e-4;
  for (; bent(outer) > bent(middle); outer *= 1.02) {
    if (middle * middle >= most) return most;
    inner = middle;
    middle = outer;
  }
  for (int step = 0; step < 60; ++step) {
    const double third = (outer - inner) / 3;
    const bool rises = bent(outer - third) > bent(inner + third) && bent(inner + third) > bent(inner);
    (rises ? inner : outer) += rises ? third : -third;
  }
  return std::min(inner * inner, most);
}

std::optional<Point> Lens::distorted(Point point) const {
  const auto [p1, p2] = tangential();
  const double square = square_of(point);
  const double factor = radial_factor(square) + 2 * (p1 * point.y + p2 * point.x);
  const Point bent{point.x * factor + p2 * square, point.y * factor + p1 * square};
  if (!has_sensor_terms()) return bent;
  return tilt()({bent.x + square * (k[8] + square * k[9]), bent.y + square * (k[10] + square * k[11])});
}

std::optional<Point> Lens::undistorted(Point seen, double last_square) const {
  const auto miss = [&](Point point) {
    const Point there = distorted(point).value_or(Point{HUGE_VAL, HUGE_VAL});
    return Point{there.x - seen.x, there.y - seen.y};
  };
  // Newton's method from the axis, with each step halved until it helps.
  Point point;
  for (int step = 0; step < 50; ++step) {
    const Point here = miss(point);
    if (square_of(here) < 1e-20) return point;
    const double nudge = 1e-7 * (1 + std::sqrt(square_of(point)));
    const auto slope = [&](Point moved) {
      return Point{(miss(moved).x - here.x) / nudge, (miss(moved).y - here.y) / nudge};
    };
    Point change =
        Affine{here, slope({point.x + nudge, point.y}), slope({point.x, point.y + nudge})}.inverse().origin;
    for (int halvings = 0;; ++halvings, change = {change.x / 2, change.y / 2}) {
      if (halvings == 12) return std::nullopt;
      const Point next{point.x + change.x, point.y + change.y};
      if (square_of(next) > last_square || !(square_of(miss(next)) < square_of(here))) continue;
      point = next;
      break;
    }
  }
  return std::nullopt;
}

}  // namespace gpufilters
