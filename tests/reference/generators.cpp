#include "reference/generators.hpp"

#include <cmath>
#include <random>

#include "reference/convert.hpp"

namespace reference {
namespace {

/// A number from 0 to 1 that depends on its arguments in no visible way.
double scatter(int x, int y, unsigned seed) {
  uint32_t bits = x * 0x9e3779b1U + y * 0x85ebca77U + seed * 0xc2b2ae3dU;
  bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
  bits = (bits ^ bits >> 12) * 0x297a2d39U;
  return (bits >> 8) / double{1 << 24};
}

/// Smooth noise from -0.5 to 0.5, with features about `size` pixels across.
double ripple(int x, int y, int size, unsigned seed) {
  const int column = x / size;
  const int row = y / size;
  const auto along = [&](int r) {
    return std::lerp(scatter(column, r, seed), scatter(column + 1, r, seed),
                     x % size / static_cast<double>(size));
  };
  return std::lerp(along(row), along(row + 1), y % size / static_cast<double>(size)) - 0.5;
}

using Shade = std::array<double, 3>;

Shade landscape(int x, int y, int height, unsigned seed) {
  const double depth = y / static_cast<double>(height);
  if (depth < 0.4 + 0.3 * ripple(x, 0, 150, seed) + 0.05 * ripple(x, 0, 17, seed + 1)) {
    const double cloud = 60 * ripple(x, 3 * y, 120, seed + 2);
    return {110 + 150 * depth + cloud, 160 + 100 * depth + cloud, 235 + cloud / 3};
  }
  const double light =
      1 + ripple(x, y, 61, seed + 3) + ripple(x, y, 13, seed + 4) + ripple(x, y, 4, seed + 5);
  return {85 * light, 105 * light, 50 * light};
}

/// Every third cell of a grid holds a disc or a box, with a rim from one to a few pixels wide.
Shade with_objects(Shade shade, int x, int y, unsigned seed) {
  constexpr int cell = 48;
  const auto trait = [&](unsigned which) { return scatter(x / cell, y / cell, seed + which); };
  if (trait(6) > 1.0 / 3) return shade;
  const double dx = x % cell - cell / 2.0;
  const double dy = y % cell - cell / 2.0;
  const double distance =
      trait(7) < 0.5 ? std::sqrt(dx * dx + dy * dy) : std::max(std::abs(dx), std::abs(dy));
  const double cover = std::clamp((8 + 15 * trait(8) - distance) / (1 + 3 * trait(9)), 0.0, 1.0);
  for (unsigned c = 0; c < 3; ++c) shade.at(c) = std::lerp(shade.at(c), 255 * trait(10 + c), cover);
  return shade;
}

}  // namespace

Picture noise(const Encoding& encoding, int width, int height, unsigned seed) {
  std::mt19937 random(seed);
  Picture picture(encoding, width, height);
  for (Plane& plane : picture.components) {
    for (int& sample : plane.values) sample = static_cast<int>(random() & picture.format().max_sample());
  }
  return storable(picture);
}

Picture opaque(Picture picture) {
  if (picture.format().has_alpha())
    picture.components[3] = Plane(picture.width, picture.height, picture.format().max_sample());
  return picture;
}

Picture cutout(const Encoding& encoding, int width, int height, unsigned seed) {
  Picture picture = noise(encoding, width, height, seed);
  if (!picture.format().has_alpha()) return picture;
  const int most = picture.format().max_sample();
  picture.components[3] = Plane::of(width, height, [&](int x, int y) {
    return std::array{most, 0, most, picture.components[3](x, y),
                      most / 3}[(5 * x / width + 2 * y / height) % 5];
  });
  return storable(picture);
}

Picture flat(const Encoding& encoding, int width, int height, unsigned argb) {
  const Pixel pixel{ColorConversion("RGB", encoding)(rgb_of(argb)), static_cast<int>(argb >> 24)};
  return paint(encoding, width, height, [&](int, int) { return pixel; });
}

Picture checkerboard(const Encoding& encoding, int width, int height, int cell) {
  return from_levels(Plane::of(width, height, [&](int x, int y) { return (x / cell + y / cell) % 2 * 255; }),
                     encoding);
}

Picture snake(const Encoding& encoding, int width, int height, bool seeded) {
  constexpr int ground = 100;
  constexpr int band = 130;
  constexpr int thickness = 8;
  constexpr int head_length = 192;
  const auto level = [&](int x, int y) {
    if (x < thickness || x >= width - thickness || y < thickness || y >= height - thickness) return ground;
    const int stripe = y / thickness - 1;
    if (seeded && stripe == 0) return std::max(band, 255 - (x - thickness) * (255 - band) / head_length);
    const bool on_bend = stripe % 4 == 1 ? x >= width - 2 * thickness : x < 2 * thickness;
    return stripe % 2 == 0 || on_bend ? band : ground;
  };
  return from_levels(Plane::of(width, height, level), encoding);
}

Picture scene(const Encoding& encoding, int width, int height, unsigned seed) {
  const ColorConversion recolor("RGB", encoding);
  seed *= 16;
  return paint(encoding, width, height, [&](int x, int y) {
    const Shade shade = with_objects(landscape(x, y, height, seed), x, y, seed);
    const double grain = 6 * scatter(x, y, seed + 13) - 3;
    const auto level = [&](int c) { return std::clamp(static_cast<int>(shade.at(c) + grain), 0, 255); };
    return Pixel{recolor({level(0), level(1), level(2)})};
  });
}

}  // namespace reference
