#include "reference/light.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <sstream>

#include "reference/convert.hpp"

namespace reference {
namespace {

constexpr double kSdrWhite = 203;
constexpr std::array<Rgb, 3> kToWide = {
    {{0.627404, 0.329283, 0.043313}, {0.069097, 0.919540, 0.011362}, {0.016391, 0.088013, 0.895595}}};
constexpr std::array<Rgb, 3> kFromWide = {
    {{1.660491, -0.587641, -0.072850}, {-0.124550, 1.132900, -0.008349}, {-0.018151, -0.100579, 1.118730}}};
constexpr Rgb kLuminance = {0.2627, 0.6780, 0.0593};

template <typename Function>
Rgb each(Rgb color, Function function) {
  for (double& part : color) part = function(part);
  return color;
}

double dot(const Rgb& a, const Rgb& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }
Rgb times(const Rgb& color, double gain) {
  return each(color, [gain](double part) { return part * gain; });
}
Rgb within_one(const Rgb& color) {
  return each(color, [](double part) { return std::clamp(part, 0.0, 1.0); });
}

double pq(double nits) {
  const double power = std::pow(std::min(nits / 1e4, 1.0), 0.1593017578125);
  return std::pow((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power), 78.84375);
}

double nits_of_pq(double signal) {
  const double root = std::pow(signal, 1 / 78.84375);
  return 1e4 * std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
}

Rgb nits_of(const Rgb& signal, Transfer transfer) {
  if (transfer == Transfer::pq) return each(signal, nits_of_pq);
  if (transfer == Transfer::sdr)
    return each(signal, [](double part) { return kSdrWhite * std::pow(part, 2.4); });
  const Rgb scene = each(signal, [](double part) {
    return part <= 0.5 ? part * part / 3 : (std::exp((part - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  });
  return times(scene, 1000 * std::pow(dot(scene, kLuminance), 0.2));
}

/// BT.2390's EETF, down to SDR's white.
double rolled_off(double nits, double peak) {
  if (peak <= kSdrWhite) return std::min(nits, kSdrWhite);
  const double top = pq(kSdrWhite) / pq(peak), knee = 1.5 * top - 0.5,
               signal = std::min(pq(nits) / pq(peak), 1.0);
  const double t = (signal - knee) / (1 - knee), t2 = t * t, t3 = t2 * t;
  const double spline =
      (2 * t3 - 3 * t2 + 1) * knee + (t3 - 2 * t2 + t) * (1 - knee) + (3 * t2 - 2 * t3) * top;
  return nits_of_pq((signal < knee ? signal : spline) * pq(peak));
}

/// Each pixel through a function from its stored values to those of `to`.
template <typename Function>
Picture recolored(const Picture& picture, const Encoding& to, Function function) {
  return paint_deep(to, picture.width, picture.height, [&](int x, int y) {
    const auto [color, alpha] = deep_pixel_at(picture, x, y);
    const Rgb made = function(Rgb{1.0 * color[0], 1.0 * color[1], 1.0 * color[2]});
    const auto whole = [](double value) { return static_cast<int>(std::lround(value)); };
    return Pixel{{whole(made[0]), whole(made[1]), whole(made[2])},
                 rescale(alpha, picture.format().depth, to.format->depth)};
  });
}

Rgb unit_rgb(const Rgb& stored, const Depth& from) {
  return times(convert_deep_exactly(stored, from, Depth("RGB", 8)), 1 / 255.0);
}
Rgb stored_as(const Rgb& color, const Encoding& to) {
  return convert_deep_exactly(times(color, 255), Depth("RGB", 8), to);
}

}  // namespace

Rgb relight(const Rgb& color, const Light& from, const Light& to) {
  Rgb nits = nits_of(color, from.transfer);
  if (from.is_wide != to.is_wide) {
    const auto& rows = to.is_wide ? kToWide : kFromWide;
    nits = each({dot(rows[0], nits), dot(rows[1], nits), dot(rows[2], nits)},
                [](double part) { return std::max(part, 0.0); });
  }
  const double largest = std::ranges::max(nits);
  if (largest == 0) return {};
  if (to.transfer == Transfer::pq) return each(nits, pq);
  if (to.transfer == Transfer::hlg) {
    const Rgb scene = within_one(times(nits, std::pow(dot(nits, kLuminance) / 1000, -0.2 / 1.2) / 1000));
    return each(scene, [](double part) {
      return part <= 1.0 / 12 ? std::sqrt(3 * part)
                              : 0.17883277 * std::log(12 * part - 0.28466892) + 0.55991073;
    });
  }
  const double shown = rolled_off(largest, from.transfer == Transfer::sdr ? kSdrWhite : from.peak);
  return each(times(nits, shown / largest / kSdrWhite), [](double part) { return std::pow(part, 1 / 2.4); });
}

Picture relight(const Picture& picture, const Encoding& to) {
  return recolored(picture, to, [&](const Rgb& stored) {
    return stored_as(relight(unit_rgb(stored, picture.encoding), picture.encoding.light, to.light), to);
  });
}

Lut Lut::sample(int cube_points, int curve_points) {
  Lut lut;
  lut.points = cube_points;
  for (int i = 0; i < curve_points; ++i) {
    const double at = i / (curve_points - 1.0);
    lut.curves.push_back({std::pow(at, 0.8), at * at, 1 - at});
  }
  for (int i = 0; i < cube_points * cube_points * cube_points; ++i) {
    const std::array point = {i % cube_points, i / cube_points % cube_points, i / cube_points / cube_points};
    const auto [r, g, b] = times({1.0 * point[0], 1.0 * point[1], 1.0 * point[2]}, 1.0 / (cube_points - 1));
    lut.cube.push_back({1.1 * std::sin(1.4 * r) - 0.1 * b, g * (0.6 + 0.4 * r), b * b});
  }
  return lut;
}

std::string Lut::text() const {
  std::ostringstream text;
  if (!curves.empty()) text << "LUT_1D_SIZE " << curves.size() << '\n';
  if (points > 0) text << "LUT_3D_SIZE " << points << '\n';
  for (const auto* table : {&curves, &cube}) {
    for (const auto& [r, g, b] : *table) text << r << ' ' << g << ' ' << b << '\n';
  }
  return text.str();
}

Rgb Lut::operator()(Rgb color) const {
  const auto place = [](double value, size_t count) {
    const double along = std::clamp(value, 0.0, 1.0) * static_cast<double>(count - 1);
    const size_t point = std::min(static_cast<size_t>(along), count - 2);
    return std::pair(point, along - static_cast<double>(point));
  };
  for (size_t c = 0; c < 3 && !curves.empty(); ++c) {
    const auto [point, fraction] = place(color[c], curves.size());
    color[c] = std::lerp(curves[point][c], curves[point + 1][c], fraction);
  }
  if (points == 0) return color;
  // From the cell's first corner, along the axis with the largest fraction first.
  std::array<std::pair<double, size_t>, 3> moves;
  size_t corner = 0;
  for (size_t c = 0, step = 1; c < 3; ++c, step *= points) {
    const auto [point, fraction] = place(color[c], points);
    corner += point * step;
    moves[c] = {fraction, step};
  }
  std::ranges::sort(moves, std::greater());
  Rgb result = cube[corner];
  for (const auto& [fraction, step] : moves) {
    for (size_t c = 0; c < 3; ++c) result[c] += fraction * (cube[corner + step][c] - cube[corner][c]);
    corner += step;
  }
  return result;
}

Picture grade(const Picture& picture, const Encoding& to, const GradeSettings& settings) {
  const Depth studio({"Y444", Range::limited,
                      picture.format().family == Family::yuv ? picture.encoding.matrix : Matrix::bt601},
                     8);
  const double cosine = std::cos(std::numbers::pi * settings.hue),
               sine = std::sin(std::numbers::pi * settings.hue);
  return recolored(picture, to, [&](const Rgb& stored) {
    const auto [y, u, v] = convert_deep_exactly(stored, picture.encoding, studio);
    const Rgb balanced = {16 + (y - 16) * settings.contrast + 255 * settings.brightness,
                          128 + ((u - 128) * cosine + (v - 128) * sine) * settings.saturation,
                          128 + ((v - 128) * cosine - (u - 128) * sine) * settings.saturation};
    if (settings.lut == nullptr) return convert_deep_exactly(balanced, studio, to);
    const Rgb given = unit_rgb(balanced, studio);
    Rgb made = within_one((*settings.lut)(given));
    for (size_t c = 0; c < 3; ++c) made[c] = std::lerp(given[c], made[c], settings.strength);
    return stored_as(made, to);
  });
}

}  // namespace reference
