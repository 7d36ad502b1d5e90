// What gpurotate computes.
#pragma once

#include "reference/picture.hpp"

namespace reference {

enum class Interpolation { bilinear, nearest, bicubic };
enum class Canvas { keep, expand, zoom, crop };
enum class Border { fill, clamp, wrap, mirror };

struct RotateSettings {
  double angle = 0;  ///< Degrees, clockwise on screen.
  Interpolation interpolation = Interpolation::bilinear;
  Canvas canvas = Canvas::keep;
  Border border = Border::fill;
  unsigned fill_color = 0xff000000;
  double center_x = 0.5;
  double center_y = 0.5;
  double pixel_aspect = 1;  ///< A pixel's width over its height.
};

Size rotated_size(Size source, const RotateSettings& settings);

/// Turns in the picture's own encoding, in double precision, then converts.
Picture rotate(const Picture& picture, const Encoding& to, const RotateSettings& settings);

}  // namespace reference
