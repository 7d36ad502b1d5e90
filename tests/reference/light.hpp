// Colours as real numbers: changes of light, balance and look-up tables.
#pragma once

#include <array>

#include "reference/picture.hpp"

namespace reference {

/// Full-range red, green and blue, from 0 to 1.
using Rgb = std::array<double, 3>;

Rgb relight(const Rgb& color, const Light& from, const Light& to);
/// From the picture's light to that of `to`.
Picture relight(const Picture& picture, const Encoding& to);

/// The rows of a .cube file whose domain is 0 to 1. Either table may be empty.
struct Lut {
  /// A warm look, with curves in each channel and some of one in another.
  static Lut sample(int cube_points, int curve_points = 0);
  [[nodiscard]] std::string text() const;
  Rgb operator()(Rgb color) const;

  std::vector<Rgb> curves;
  int points = 0;
  std::vector<Rgb> cube;
};

struct GradeSettings {
  double brightness = 0;
  double contrast = 1;
  double saturation = 1;
  double hue = 0;
  const Lut* lut = nullptr;
  double strength = 1;
};

Picture grade(const Picture& picture, const Encoding& to, const GradeSettings& settings);

}  // namespace reference
