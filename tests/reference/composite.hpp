#pragma once

#include "reference/picture.hpp"

namespace reference {

enum class Background { checker, black, white, transparent };
enum class Blending { source, over, add };

struct Layer {
  Picture picture;
  Rectangle place;
  double alpha = 1;
  Blending blending = Blending::over;
  std::vector<Picture> masks{};
};

/// From the bottom up, in real numbers. Each picture is first scaled and converted by itself.
Picture composite(const std::vector<Layer>& layers, const Encoding& to, Size size,
                  Background background = Background::black);

}  // namespace reference
