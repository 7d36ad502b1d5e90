// One pixel's colour, from one encoding to another.
#pragma once

#include <array>

#include "reference/format.hpp"

namespace reference {

/// R, G, B or Y, U, V, in 8 bits. Gray is Y with neutral chroma.
using Color = std::array<int, 3>;

/// The red, green and blue of an ARGB word.
inline Color rgb_of(unsigned argb) {
  return {static_cast<int>(argb >> 16 & 255), static_cast<int>(argb >> 8 & 255),
          static_cast<int>(argb & 255)};
}

/// A sample at the format's depth, rounded to 8 bits; and the reverse.
int narrow(int sample, const Encoding& encoding);
int widen(int sample, const Encoding& encoding, int component);

/// The full-range level of an 8-bit Y (or R, G or B) in `range`; and the reverse.
int level_of(int sample, Range range);
int sample_of(int level, Range range);

/// The full-range gray level of a colour.
int luma_of(const Color& color, const Encoding& encoding);

/// The colour that shows a gray level.
Color color_of(int level, const Encoding& encoding);

/// Conversion in real numbers, clamped to 0..255 but not rounded.
std::array<double, 3> convert_exactly(const Color& color, const Encoding& from, const Encoding& to);

/// Conversion as the filters do it: a matrix with 16 bits after the point. Depth plays no part.
class ColorConversion {
 public:
  ColorConversion(const Encoding& from, const Encoding& to);
  Color operator()(const Color& color) const;

 private:
  Color source_black_;
  Color target_black_;
  std::array<Color, 3> weights_{};  ///< For each component of the result.
};

}  // namespace reference
