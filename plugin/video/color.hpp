// What samples mean, and the exact arithmetic between two meanings.
#pragma once

#include <array>

#include "video/format.hpp"

namespace gpufilters {

enum class YuvMatrix { Bt601, Bt709, Bt2020, Fcc, Smpte240m };

/// All of SDR's transfer functions count as one.
enum class Transfer { Sdr, Pq, Hlg };

/// The light that red, green and blue stand for.
struct Light {
  [[nodiscard]] bool is_hdr() const { return transfer != Transfer::Sdr; }
  /// Whether the same samples would look different.
  [[nodiscard]] bool differs_from(const Light& other) const {
    return transfer != other.transfer || primaries != other.primaries;
  }
  bool operator==(const Light&) const = default;

  Transfer transfer = Transfer::Sdr;
  /// x and y of red, green and blue. These are BT.709's, which stand for sRGB's and SD video's too.
  std::array<double, 6> primaries = {0.64, 0.33, 0.30, 0.60, 0.15, 0.06};
  double peak = 1000;  ///< Of HDR, in cd/m².
};

struct Colorimetry {
  bool full_range = true;
  YuvMatrix matrix = YuvMatrix::Bt601;
  bool chroma_on_left = false;  ///< Subsampled chroma lies on its first pixel, not between its pixels.
  bool chroma_on_top = false;
  Light light{};

  bool operator==(const Colorimetry&) const = default;
};

enum class ColorModel { Gray, Rgb, Yuv };

/// What a pixel's three components mean.
struct ColorSpace {
  static ColorSpace of(const Format& format, const Colorimetry& color);

  [[nodiscard]] double black() const { return full_range ? 0 : 16; }

  ColorModel model = ColorModel::Rgb;
  bool full_range = true;
  YuvMatrix matrix = YuvMatrix::Bt601;  ///< The default unless the model is Yuv.

  bool operator==(const ColorSpace&) const = default;
};

inline constexpr ColorSpace kFullRangeRgb{};

/// OpenCV's BT.601 weights of red, green and blue, in 1/32768.
inline constexpr std::array<int, 3> kGrayWeights = {9798, 19235, 3735};

/// Three components, on the scale of 8-bit samples.
using Color = std::array<double, 3>;

/// Neither rounded nor clamped, and so affine. Gray from YUV is its luma, whatever the matrix.
Color convert(const ColorSpace& from, const ColorSpace& to, const Color& stored);

/// The samples of a colour space at some depth, and their values on the scale of 8-bit ones. Neutral chroma
/// is the middle at every depth.
struct SampleScale {
  [[nodiscard]] Color to_8_bits(const Color& samples) const;
  [[nodiscard]] Color from_8_bits(const Color& values) const;

  ColorSpace space;
  int bits = 8;

  bool operator==(const SampleScale&) const = default;
};

}  // namespace gpufilters
