// What gpumorphology computes.
#pragma once

#include "reference/picture.hpp"

namespace reference {

enum class Operation { dilate, erode, open, close, gradient, top_hat, black_hat };
enum class WindowShape { rectangle, ellipse, cross };

struct MorphologySettings {
  Operation operation = Operation::dilate;
  WindowShape shape = WindowShape::rectangle;
  int size = 3;
};

Picture morphology(const Picture& picture, const Encoding& to, const MorphologySettings& settings);

}  // namespace reference
