#pragma once

#include "reference/picture.hpp"

namespace reference {

enum class ScaleMethod { bilinear, nearest, area, bicubic, lanczos };
enum class Fit { pad, stretch, crop };

/// Whether subsampled chroma lies on its first pixel, and not between its pixels.
struct Siting {
  bool on_left = false;
  bool on_top = false;
};

/// Pixels are square on both sides.
struct ScaleSettings {
  Size size;
  ScaleMethod method = ScaleMethod::bilinear;
  Fit fit = Fit::stretch;
  bool antialias = true;
  unsigned fill_color = 0xff000000;
  bool interlaced = false;
  Siting from{};
  Siting to{};
};

/// In the filter's integers.
Picture scale(const Picture& picture, const Encoding& to, const ScaleSettings& settings);

/// In real numbers, rounded once.
Picture scale_exactly(const Picture& picture, const Encoding& to, const ScaleSettings& settings);

}  // namespace reference
