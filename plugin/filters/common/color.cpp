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

/// The slopes of an affine `map` about `origin`, for samples of that scale.
template <typename Map>
kernel::RealMatrix real_matrix(const SampleScale& scale, const Color& origin, Map map) {
  const Color black = black_of(scale);
  const Color base = map(origin);
  kernel::RealMatrix matrix{};
  for (int c = 0; c < 3; ++c) {
    Color moved = origin;
    moved[c] += 1;
    moved = map(moved);
    matrix.zero[c] = static_cast<float>(black[c]);
    for (int i = 0; i < 3; ++i) matrix.weight[3 * i + c] = static_cast<float>(moved[i] - base[i]);
  }
  return matrix;
}

}  // namespace

kernel::ColorMatrix color_matrix(const ColorSpace& from, const ColorSpace& to) {
  // Anchored at black, and with the three weights of RGB adding up exactly, so that grays stay gray.
  const Color anchor = black_of({from, 8});
  const Color base = convert(from, to, anchor);
  const auto slope = [&](int row, const Color& step) {
    return to_fixed(convert(from, to, {anchor[0] + step[0], anchor[1] + step[1], anchor[2] + step[2]})[row] -
                    base[row]);
  };

  kernel::ColorMatrix matrix{};
  matrix.is_identity = from == to ? 1 : 0;
  for (int i = 0; i < 3; ++i) {
    auto& row = matrix.row[i];
    row.first = slope(i, {1, 0, 0});
    row.third = slope(i, {0, 0, 1});
    row.second =
        from.model == ColorModel::Rgb ? slope(i, {1, 1, 1}) - row.first - row.third : slope(i, {0, 1, 0});
    row.bias = to_fixed(base[i] + 0.5) -
               static_cast<int>(row.first * anchor[0] + row.second * anchor[1] + row.third * anchor[2]);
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

kernel::DeepMatrix deep_matrix(const SampleScale& from, const SampleScale& to) {
  const auto exact = [&](const Color& samples) {
    return to.from_8_bits(convert(from.space, to.space, from.to_8_bits(samples)));
  };
  const auto weight = [&](double slope) {
    return static_cast<int>(std::lround(std::ldexp(slope, kernel::DEEP_WEIGHT_BITS + from.bits - to.bits)));
  };
  // Anchored at black, so that neutral chroma adds exactly nothing.
  const Color anchor = black_of(from);
  const Color base = exact(anchor);

  kernel::DeepMatrix matrix{.is_identity = from == to ? 1 : 0,
                            .is_to_gray = to.space.model == ColorModel::Gray ? 1 : 0,
                            .from_bits = from.bits,
                            .to_bits = to.bits,
                            .alpha_weight = weight(((1 << to.bits) - 1.0) / ((1 << from.bits) - 1)),
                            .row = {}};
  for (int i = 0; i < 3; ++i) {
    std::array<int, 3> weights{};
    std::int64_t bias = std::llround(std::ldexp(base[i] + 0.5, kernel::DEEP_SUM_BITS - to.bits));
    for (int c = 0; c < 3; ++c) {
      Color moved = anchor;
      moved[c] += 1;
      weights[c] = weight(exact(moved)[i] - base[i]);
      bias -= (std::llround(anchor[c]) << (kernel::DEEP_INPUT_BITS - from.bits)) * weights[c] >> 32;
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

kernel::RealMatrix to_unit_rgb(const SampleScale& from) {
  kernel::RealMatrix matrix = real_matrix(from, black_of(from), [&](const Color& samples) {
    const Color rgb = convert(from.space, kFullRangeRgb, from.to_8_bits(samples));
    return Color{rgb[0] / 255, rgb[1] / 255, rgb[2] / 255};
  });
  const float white = std::round(1 / matrix.weight[0]);
  if (white * matrix.weight[0] >= 1) return matrix;
  for (const int red_green_or_blue : {0, 3, 6})
    matrix.weight[red_green_or_blue] = std::nextafter(matrix.weight[red_green_or_blue], 1.0F);
  return matrix;
}

kernel::RealMatrix from_unit_rgb(const SampleScale& to) {
  return real_matrix(to, {}, [&](const Color& rgb) {
    return to.from_8_bits(convert(kFullRangeRgb, to.space, {255 * rgb[0], 255 * rgb[1], 255 * rgb[2]}));
  });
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
