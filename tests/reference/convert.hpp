// Whole pictures from one encoding to another.
#pragma once

#include <functional>

#include "reference/color.hpp"
#include "reference/picture.hpp"

namespace reference {

struct Pixel {
  Color color{};
  int alpha = 255;
};

/// One pixel in 8 bits and the picture's own colours: chroma repeated, opaque where there is no alpha.
Pixel pixel_at(const Picture& picture, int x, int y);

/// The picture of the 8-bit pixels `pixel_at(x, y)`, which are in `encoding`'s colours. A chroma sample is
/// the mean of the pixels that it covers, halves up.
Picture paint(const Encoding& encoding, int width, int height,
              const std::function<Pixel(int, int)>& pixel_at);

/// A picture that is in `to` already keeps every bit. All others pass through 8 bits.
Picture convert(const Picture& picture, const Encoding& to);

/// The full-range gray level of each pixel.
Plane luma(const Picture& picture);

/// Shows full-range gray levels, opaque or with the alpha of a picture of the same size.
Picture from_levels(const Plane& levels, const Encoding& to, const Picture* alpha_source = nullptr);

}  // namespace reference
