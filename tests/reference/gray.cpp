#include "reference/gray.hpp"

#include "reference/convert.hpp"

namespace reference {

Plane gray_levels(const Picture& picture, Weights weights) {
  if (weights == Weights::luma) return luma(picture);
  const ColorConversion to_rgb(picture.encoding, "RGB");
  return Plane::of(picture.width, picture.height, [&](int x, int y) {
    const auto [red, green, blue] = to_rgb(pixel_at(picture, x, y).color);
    if (weights == Weights::bt601) return (9798 * red + 19235 * green + 3735 * blue + 16384) >> 15;
    if (weights == Weights::bt709) return (6966 * red + 23436 * green + 2366 * blue + 16384) >> 15;
    return (red + green + blue) / 3;
  });
}

Picture gray(const Picture& picture, const Encoding& to, Weights weights) {
  return from_levels(gray_levels(picture, weights), to, &picture);
}

}  // namespace reference
