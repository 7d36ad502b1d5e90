// What gpurotate computes.
#pragma once

#include <optional>

#include "reference/flip.hpp"
#include "reference/resample.hpp"

namespace reference {

enum class Canvas { keep, expand, zoom, crop };

struct RotateSettings {
  double angle = 0;  ///< Degrees, clockwise on screen.
  Interpolation interpolation = Interpolation::bilinear;
  Canvas canvas = Canvas::keep;
  Border border = Border::fill;
  unsigned fill_color = 0xff000000;
  double center_x = 0.5;
  double center_y = 0.5;
  double pixel_aspect = 1;      ///< A pixel's width over its height.
  bool chroma_on_left = false;  ///< Subsampled chroma lies on its first pixel, not between its pixels.
  bool chroma_on_top = false;
};

/// The flip that a rotation equals, if there is one.
std::optional<Direction> equal_flip(const RotateSettings& settings);

Size rotated_size(Size source, const RotateSettings& settings);

/// Turns in the picture's own encoding, then converts. These are the bytes of `sampling=buffer`.
Picture rotate(const Picture& picture, const Encoding& to, const RotateSettings& settings);

/// The same in double precision, which `rotate` and `sampling=image` approximate.
Picture rotate_exactly(const Picture& picture, const Encoding& to, const RotateSettings& settings);

}  // namespace reference
