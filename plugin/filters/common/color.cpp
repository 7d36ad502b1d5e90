#include "filters/common/color.hpp"

#include <algorithm>
#include <cmath>

namespace gpufilters {
namespace {

int to_fixed(double value) { return static_cast<int>(std::lround(value * 65536)); }

Color black_of(const SampleScale& scale) {
  const double low = scale.space.black();
  return scale.from_8_bits(scale.space.model == ColorModel::Yuv ? Color{low, 128, 128}
                                                                : Color{low, low, low});
}

/// The one form of a conversion, which each kind of matrix rounds in its own way.
struct Affine {
  Color origin;
  Color base;  ///< What the origin becomes.
  std::array<Color, 3> slopes{};
};

/// Anchored at black, so that neutral chroma adds exactly nothing.
Affine conversion(const SampleScale& from, const SampleScale& to, const Adjustment& adjust = {}) {
  const auto map = [&](const Color& samples) {
    const Color color = from.to_8_bits(samples);
    return to.from_8_bits(convert(from.space, to.space, adjust ? adjust(color) : color));
  };
  Affine affine{black_of(from), map(black_of(from))};
  for (int c = 0; c < 3; ++c) {
    Color moved = affine.origin;
    moved[c] += 1;
    moved = map(moved);
    for (int i = 0; i < 3; ++i) affine.slopes[i][c] = moved[i] - affine.base[i];
  }
  return affine;
}

kernel::RealMatrix real_matrix(const Affine& affine, const Color& black, double scale) {
  kernel::RealMatrix matrix{};
  for (int i = 0; i < 3; ++i) {
    matrix.zero[i] = static_cast<float>(black[i]);
    for (int c = 0; c < 3; ++c) matrix.weight[3 * i + c] = static_cast<float>(affine.slopes[i][c] * scale);
  }
  return matrix;
}

}  // namespace

kernel::ColorMatrix color_matrix(const ColorSpace& from, const ColorSpace& to, const Adjustment& adjust) {
  const auto [origin, base, slopes] = conversion({from, 8}, {to, 8}, adjust);
  kernel::ColorMatrix matrix{.is_identity = from == to && !adjust ? 1 : 0, .row = {}};
  for (int i = 0; i < 3; ++i) {
    const auto [a, b, c] = slopes[i];
    const int first = to_fixed(a), third = to_fixed(c);
    // The three weights of RGB add up exactly, so that grays stay gray.
    const int second = from.model == ColorModel::Rgb ? to_fixed(a + b + c) - first - third : to_fixed(b);
    matrix.row[i] = {first, second, third,
                     to_fixed(base[i] + 0.5) -
                         static_cast<int>(first * origin[0] + second * origin[1] + third * origin[2])};
  }
  return matrix;
}

std::uint32_t to_pixel(std::uint32_t argb, const ColorSpace& to) {
  const kernel::ColorMatrix matrix = color_matrix(kFullRangeRgb, to);
  const auto byte = [argb](int shift) { return static_cast<int>(argb >> shift & 255); };
  std::uint32_t pixel = argb & 0xff000000;
  for (int i = 0; i < 3; ++i) {
    const auto& row = matrix.row[i];
    pixel |= std::clamp((row.first * byte(16) + row.second * byte(8) + row.third * byte(0) + row.bias) >> 16,
                        0, 255)
             << 8 * i;
  }
  return pixel;
}

kernel::DeepMatrix deep_matrix(const SampleScale& from, const SampleScale& to, const Adjustment& adjust) {
  const auto weight = [&](double slope) {
    return static_cast<int>(std::lround(std::ldexp(slope, kernel::DEEP_WEIGHT_BITS + from.bits - to.bits)));
  };
  const auto [origin, base, slopes] = conversion(from, to, adjust);
  kernel::DeepMatrix matrix{.is_identity = from == to && !adjust ? 1 : 0,
                            .is_to_gray = to.space.model == ColorModel::Gray ? 1 : 0,
                            .from_bits = from.bits,
                            .to_bits = to.bits,
                            .alpha_weight = weight(((1 << to.bits) - 1.0) / ((1 << from.bits) - 1)),
                            .row = {}};
  for (int i = 0; i < 3; ++i) {
    std::array<int, 3> weights{};
    std::int64_t bias = std::llround(std::ldexp(base[i] + 0.5, kernel::DEEP_SUM_BITS - to.bits));
    for (int c = 0; c < 3; ++c) {
      weights[c] = weight(slopes[i][c]);
      bias -= (std::llround(origin[c]) << (kernel::DEEP_INPUT_BITS - from.bits)) * weights[c] >> 32;
    }
    matrix.row[i] = {weights[0], weights[1], weights[2], static_cast<int>(bias)};
  }
  return matrix;
}

kernel::DeepMatrix with_fraction(kernel::DeepMatrix matrix, int bits) {
  if (bits != matrix.from_bits) matrix.is_identity = 0;
  matrix.from_bits = bits;
  return matrix;
}

kernel::DeepColor to_deep_color(std::uint32_t argb, const SampleScale& to) {
  const std::uint32_t pixel = to_pixel(argb, to.space);
  const auto byte = [pixel](int index) { return static_cast<double>(pixel >> 8 * index & 255); };
  const auto whole = [](double value) { return std::max(static_cast<int>(std::lround(value)), 0); };
  const Color wide = to.from_8_bits({byte(0), byte(1), byte(2)});
  return {{whole(wide[0]), whole(wide[1]), whole(wide[2]), whole(byte(3) * ((1 << to.bits) - 1) / 255)}};
}

kernel::RealMatrix to_unit_rgb(const SampleScale& from, const Adjustment& adjust) {
  kernel::RealMatrix matrix =
      real_matrix(conversion(from, {kFullRangeRgb, 8}, adjust), black_of(from), 1.0 / 255);
  const float white = std::round(1 / matrix.weight[0]);
  if (white * matrix.weight[0] >= 1) return matrix;
  for (const int red_green_or_blue : {0, 3, 6})
    matrix.weight[red_green_or_blue] = std::nextafter(matrix.weight[red_green_or_blue], 1.0F);
  return matrix;
}

kernel::RealMatrix from_unit_rgb(const SampleScale& to) {
  return real_matrix(conversion({kFullRangeRgb, 8}, to), black_of(to), 255);
}

kernel::Weighing weighing(const ColorSpace& from, Weights weights) {
  const bool is_stored =
      from.model == ColorModel::Gray || (from.model == ColorModel::Yuv && weights == Weights::Luma);
  const kernel::ColorMatrix to_rgb = color_matrix(from, kFullRangeRgb);
  const int from_first = is_stored ? 1 : 0;
  switch (weights) {
    case Weights::Bt709: return {from_first, 6966, 23436, 2366, 16384, to_rgb};
    case Weights::Average: return {from_first, 10923, 10923, 10923, 0, to_rgb};  // Exact up to 3 * 255.
    default: return {from_first, kGrayWeights[0], kGrayWeights[1], kGrayWeights[2], 16384, to_rgb};
  }
}

}  // namespace gpufilters
