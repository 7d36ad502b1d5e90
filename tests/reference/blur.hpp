// What gpublur computes.
#pragma once

#include "reference/picture.hpp"

namespace reference {

enum class BlurMethod { gaussian, box, median, pixelate, sharpen };
enum class Where { everywhere, inside, outside };

struct BlurSettings {
  BlurMethod method = BlurMethod::gaussian;
  int size = 5;
  double sigma = 2;
  double amount = 1;
  Where where = Where::everywhere;
  std::vector<Rectangle> regions{};
};

/// Blurs in the picture's own encoding, then converts.
Picture blur(const Picture& picture, const Encoding& to, const BlurSettings& settings);

}  // namespace reference
