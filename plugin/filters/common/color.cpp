#include "filters/common/color.hpp"

#include <algorithm>
#include <cmath>

namespace gpufilters {
namespace {

int to_fixed(double value) { return static_cast<int>(std::lround(value * 65536)); }

}  // namespace

kernel::ColorMatrix color_matrix(const ColorSpace& from, const ColorSpace& to) {
  // Anchored at black, and with the three weights of RGB adding up exactly, so that grays stay gray.
  const double low = from.black();
  const Color anchor = from.model == ColorModel::Yuv ? Color{low, 128, 128} : Color{low, low, low};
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
