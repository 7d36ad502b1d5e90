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

/// The same at the picture's own depth.
Pixel deep_pixel_at(const Picture& picture, int x, int y);

/// The picture of the 8-bit pixels `pixel_at(x, y)`, which are in `encoding`'s colours. A chroma sample is
/// the mean of the pixels that it covers, halves up.
Picture paint(const Encoding& encoding, int width, int height,
              const std::function<Pixel(int, int)>& pixel_at);

/// The same from pixels at the encoding's own depth.
Picture paint_deep(const Encoding& encoding, int width, int height,
                   const std::function<Pixel(int, int)>& pixel_at);

/// An ARGB colour in an encoding's colours, and widened to its depth.
Pixel deep_pixel_of(unsigned argb, const Encoding& encoding);

/// An 8-bit picture is converted in 8 bits, and a deep one at its depth.
Picture convert(const Picture& picture, const Encoding& to);

/// The full-range gray level of each pixel.
Plane luma(const Picture& picture);

/// Shows full-range gray levels, opaque or with the alpha of a picture of the same size.
Picture from_levels(const Plane& levels, const Encoding& to, const Picture* alpha_source = nullptr);

}  // namespace reference
