// gpukernel, with the user's function in C++ and in doubles.
#pragma once

#include <array>
#include <functional>

#include "reference/picture.hpp"

namespace reference {

/// Full-range red, green, blue and alpha, from 0 to 1.
using Rgba = std::array<double, 4>;

/// The nearest pixel inside the picture.
Rgba rgba_at(const Picture& picture, int x, int y);
double luma_of(const Rgba& color);

/// The picture of the colours `color_at(x, y)`, clamped and rounded.
Picture shade(const Encoding& to, Size size, const std::function<Rgba(int, int)>& color_at);

}  // namespace reference
