// One pixel's colour, from one encoding to another.
#pragma once

#include <array>

#include "reference/format.hpp"

namespace reference {

/// R, G, B or Y, U, V, in 8 bits unless stated. Gray is Y with neutral chroma.
using Color = std::array<int, 3>;

/// The red, green and blue of an ARGB word.
inline Color rgb_of(unsigned argb) {
  return {static_cast<int>(argb >> 16 & 255), static_cast<int>(argb >> 8 & 255),
          static_cast<int>(argb & 255)};
}

/// A sample at the format's depth, rounded to 8 bits; and the reverse.
int narrow(int sample, const Encoding& encoding, int component);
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

/// An encoding's colours at any depth.
struct Depth {
  Depth(const Encoding& encoding) : Depth(encoding, encoding.format->depth) {}
  Depth(const Encoding& encoding, int bits) : encoding(encoding), bits(bits) {}

  Encoding encoding;
  int bits;
};

/// As convert_exactly, from and to samples at their own depths.
std::array<double, 3> convert_deep_exactly(const std::array<double, 3>& color, const Depth& from,
                                           const Depth& to);

/// Conversion as the filters do it from a deep source. Samples are scaled to 30 bits, and weights have 28
/// after the point.
class DeepConversion {
 public:
  DeepConversion(const Depth& from, const Depth& to);
  /// The samples may have `fraction` bits after their point.
  Color operator()(const Color& color, int fraction = 0) const;
  int alpha(int sample, int fraction = 0) const;

 private:
  int64_t product(int sample, int fraction, int64_t weight) const;

  int from_bits_;
  int to_bits_;
  Color source_black_{};
  std::array<int64_t, 3> target_black_{};
  std::array<std::array<int64_t, 3>, 3> weights_{};
};

}  // namespace reference
