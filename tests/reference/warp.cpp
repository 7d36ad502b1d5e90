#include "reference/warp.hpp"

#include <cmath>

#include "reference/convert.hpp"

namespace reference {
namespace {

using Rows = std::vector<std::vector<double>>;

/// Gauss and Jordan's elimination: the columns after the square part become the solutions.
Rows solved(Rows rows) {
  for (size_t i = 0; i < rows.size(); ++i) {
    std::swap(rows[i], *std::max_element(
                           rows.begin() + static_cast<int>(i), rows.end(),
                           [i](const auto& a, const auto& b) { return std::abs(a[i]) < std::abs(b[i]); }));
    const double pivot = rows[i][i];
    for (double& entry : rows[i]) entry /= pivot;
    for (size_t other = 0; other < rows.size(); ++other) {
      const double share = other == i ? 0 : rows[other][i];
      for (size_t k = 0; k < rows[i].size(); ++k) rows[other][k] -= share * rows[i][k];
    }
  }
  return rows;
}

/// From the output to the undistorted picture, row by row.
std::array<double, 9> perspective_of(Size size, const WarpSettings& settings) {
  std::array<double, 9> map = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  if (const auto& m = settings.matrix; !m.empty()) {
    const Rows inverse =
        solved({{m[0], m[1], m[2], 1, 0, 0}, {m[3], m[4], m[5], 0, 1, 0}, {m[6], m[7], m[8], 0, 0, 1}});
    for (size_t i = 0; i < 9; ++i) map[i] = inverse[i / 3][3 + i % 3];
  } else if (!settings.corners.empty()) {
    Rows equations;
    for (size_t i = 0; i < 4; ++i) {
      const double x = i == 1 || i == 2 ? std::max(size.width - 1, 1) : 0;
      const double y = i >= 2 ? std::max(size.height - 1, 1) : 0;
      const double u = settings.corners[2 * i];
      const double v = settings.corners[2 * i + 1];
      equations.push_back({x, y, 1, 0, 0, 0, -x * u, -y * u, u});
      equations.push_back({0, 0, 0, x, y, 1, -x * v, -y * v, v});
    }
    equations = solved(equations);
    for (size_t i = 0; i < 8; ++i) map[i] = equations[i][8];
  }
  return map;
}

/// The distorted radius, but for the tangential terms.
double bent(double r, bool is_fisheye, const std::vector<double>& k) {
  const double t = is_fisheye ? std::atan(r) : r;
  const auto term = [&](int index, int power) { return k[index] * std::pow(t, power); };
  if (is_fisheye) return t + term(0, 3) + term(1, 5) + term(2, 7) + term(3, 9);
  return (t + term(0, 3) + term(1, 5) + term(4, 7)) / (1 + term(5, 2) + term(6, 4) + term(7, 6));
}

/// Where the ray through a point meets a sensor that is turned about x and then about y, in the sensor's own
/// axes.
std::optional<Point> on_sensor(Point point, double about_x, double about_y) {
  const auto turned = [&](double x, double y) {
    const double z = std::cos(about_x) - std::sin(about_x) * y;
    return std::array{std::cos(about_y) * x - std::sin(about_y) * z,
                      std::cos(about_x) * y + std::sin(about_x),
                      std::sin(about_y) * x + std::cos(about_y) * z};
  };
  const auto ray = turned(point.x, point.y);
  const auto axis = turned(0, 0);
  if (ray[2] <= 0) return std::nullopt;
  return Point{ray[0] * axis[2] / ray[2] - axis[0], ray[1] * axis[2] / ray[2] - axis[1]};
}

}  // namespace

Size warped_size(Size source, const WarpSettings& settings) {
  return {settings.size.width > 0 ? settings.size.width : source.width,
          settings.size.height > 0 ? settings.size.height : source.height};
}

std::function<std::optional<Point>(Point)> warp_map(Size source, const WarpSettings& settings) {
  const Size size = warped_size(source, settings);
  const std::array<double, 9> m = perspective_of(size, settings);
  const double front = m[6] * (size.width - 1) / 2 + m[7] * (size.height - 1) / 2 + m[8];
  const bool has_camera = !settings.camera.empty();
  const bool is_fisheye = has_camera && settings.is_fisheye;
  const std::vector<double> camera =
      has_camera ? settings.camera
                 : std::vector{1.0, 1.0, (source.width - 1) / 2.0, (source.height - 1) / 2.0};
  std::vector<double> k = has_camera ? settings.distortion : std::vector<double>();
  k.resize(is_fisheye ? 4 : 14);
  double rim = has_camera ? 1e-3 : 1e9;  // The search is slow, and only a lens has a rim.
  while (rim < 1e9 && bent(rim * 1.0002, is_fisheye, k) > bent(rim, is_fisheye, k)) rim *= 1.0002;

  return [=, zoom = settings.zoom, skew = settings.skew](Point point) -> std::optional<Point> {
    const double depth = m[6] * point.x + m[7] * point.y + m[8];
    if (depth * front <= 0) return std::nullopt;
    const double y = ((m[3] * point.x + m[4] * point.y + m[5]) / depth - camera[3]) / (camera[1] * zoom);
    const double x =
        ((m[0] * point.x + m[1] * point.y + m[2]) / depth - camera[2] - skew * y) / (camera[0] * zoom);
    const double r = std::hypot(x, y);
    if (r > rim) return std::nullopt;
    const double radial = r == 0 || !has_camera ? 1 : bent(r, is_fisheye, k) / r;
    std::optional seen = Point{x * radial, y * radial};
    if (!is_fisheye) {
      const double s = r * r;
      seen = on_sensor({seen->x + 2 * k[2] * x * y + k[3] * (s + 2 * x * x) + k[8] * s + k[9] * s * s,
                        seen->y + k[2] * (s + 2 * y * y) + 2 * k[3] * x * y + k[10] * s + k[11] * s * s},
                       k[12], k[13]);
    }
    if (!seen) return std::nullopt;
    return Point{camera[0] * seen->x + camera[2], camera[1] * seen->y + camera[3]};
  };
}

Picture warp(const Picture& picture, const Encoding& to, const WarpSettings& settings) {
  const auto map = warp_map(picture.size(), settings);
  const auto locate = [&](bool is_chroma, int x, int y) -> std::optional<Point> {
    const int across = is_chroma ? picture.format().chroma_width : 1;
    const int down = is_chroma ? picture.format().chroma_height : 1;
    const Point site{settings.chroma_on_left ? 0 : (across - 1) / 2.0, (down - 1) / 2.0};
    const std::optional<Point> place = map({across * x + site.x, down * y + site.y});
    if (!place) return std::nullopt;
    return Point{(place->x - site.x) / across, (place->y - site.y) / down};
  };
  return convert(
      resample(picture, warped_size(picture.size(), settings), locate, settings.sampling, Arithmetic::exact),
      to);
}

}  // namespace reference
