// Reading a picture between and around its pixels, for rotation and warping.
#pragma once

#include <functional>
#include <optional>

#include "reference/picture.hpp"

namespace reference {

enum class Interpolation { bilinear, nearest, bicubic };
enum class Border { fill, clamp, wrap, mirror };
/// Those of `sampling=buffer`, or double precision.
enum class Arithmetic { integers, exact };

struct Point {
  double x, y;
};

struct Sampling {
  Interpolation interpolation = Interpolation::bilinear;
  Border border = Border::fill;
  unsigned fill_color = 0xff000000;
};

/// Where among the source's samples of the same kind a target sample lies. Without a place it gets the fill.
using Locator = std::function<std::optional<Point>(bool is_chroma, int x, int y)>;

Picture resample(const Picture& picture, Size size, const Locator& locate, const Sampling& sampling,
                 Arithmetic arithmetic);

}  // namespace reference
