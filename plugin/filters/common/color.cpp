#include "filters/common/color.hpp"

#include <algorithm>
#include <cmath>

namespace gpufilters {
namespace {

using Vector = std::array<double, 3>;

/// The weights of red, green and blue in luma.
Vector luma_weights(YuvMatrix matrix) {
  const auto from = [](double red, double blue) { return Vector{red, 1 - red - blue, blue}; };
  switch (matrix) {
    case YuvMatrix::Bt709: return from(0.2126, 0.0722);
    case YuvMatrix::Bt2020: return from(0.2627, 0.0593);
    case YuvMatrix::Fcc: return from(0.30, 0.11);
    case YuvMatrix::Smpte240m: return from(0.212, 0.087);
    default: return from(0.299, 0.114);
  }
}

/// OpenCV's BT.601 weights, in 1/32768.
constexpr std::array<int, 3> kGrayWeights = {9798, 19235, 3735};

double black(const ColorSpace& space) { return space.full_range ? 0 : 16; }
double luma_scale(const ColorSpace& space) { return space.full_range ? 1 : 219.0 / 255; }
double chroma_scale(const ColorSpace& space) { return space.full_range ? 1 : 224.0 / 255; }

Vector to_rgb(const ColorSpace& space, const Vector& stored) {
  const auto level = [&](double sample) { return (sample - black(space)) / luma_scale(space); };
  if (space.model == ColorModel::Rgb) return {level(stored[0]), level(stored[1]), level(stored[2])};
  const double luma = level(stored[0]);
  if (space.model == ColorModel::Gray) return {luma, luma, luma};
  const Vector weight = luma_weights(space.matrix);
  const double blue = luma + (stored[1] - 128) / chroma_scale(space) * 2 * (1 - weight[2]);
  const double red = luma + (stored[2] - 128) / chroma_scale(space) * 2 * (1 - weight[0]);
  return {red, (luma - weight[0] * red - weight[2] * blue) / weight[1], blue};
}

Vector from_rgb(const ColorSpace& space, const Vector& weight, const Vector& rgb) {
  const auto sample = [&](double level) { return black(space) + level * luma_scale(space); };
  if (space.model == ColorModel::Rgb) return {sample(rgb[0]), sample(rgb[1]), sample(rgb[2])};
  const double luma = weight[0] * rgb[0] + weight[1] * rgb[1] + weight[2] * rgb[2];
  if (space.model == ColorModel::Gray) return {sample(luma), 0, 0};
  return {sample(luma), 128 + (rgb[2] - luma) / (2 * (1 - weight[2])) * chroma_scale(space),
          128 + (rgb[0] - luma) / (2 * (1 - weight[0])) * chroma_scale(space)};
}

/// Exact, and so affine. Gray from YUV is its luma, whatever the matrix.
Vector convert(const ColorSpace& from, const ColorSpace& to, const Vector& stored) {
  const Vector gray = {kGrayWeights[0] / 32768.0, kGrayWeights[1] / 32768.0, kGrayWeights[2] / 32768.0};
  const Vector weight = to.model == ColorModel::Yuv     ? luma_weights(to.matrix)
                        : from.model == ColorModel::Yuv ? luma_weights(from.matrix)
                                                        : gray;
  return from_rgb(to, weight, to_rgb(from, stored));
}

int to_fixed(double value) { return static_cast<int>(std::lround(value * 65536)); }

}  // namespace

ColorSpace ColorSpace::of(const FrameInfo& frame) {
  if (frame.format->is_yuv()) return {ColorModel::Yuv, frame.color.full_range, frame.color.matrix};
  return {frame.format->is_rgb() ? ColorModel::Rgb : ColorModel::Gray, frame.color.full_range};
}

kernel::ColorMatrix color_matrix(const ColorSpace& from, const ColorSpace& to) {
  // Anchored at black, and with the three weights of RGB adding up exactly, so that grays stay gray.
  const double low = black(from);
  const Vector anchor = from.model == ColorModel::Yuv ? Vector{low, 128, 128} : Vector{low, low, low};
  const Vector base = convert(from, to, anchor);
  const auto slope = [&](int row, const Vector& step) {
    return to_fixed(convert(from, to, {anchor[0] + step[0], anchor[1] + step[1], anchor[2] + step[2]})[row] -
                    base[row]);
  };

  kernel::ColorMatrix matrix{};
  matrix.is_identity = from == to ? 1 : 0;
  for (int i = 0; i < 3; ++i) {
    auto& row = matrix.row[i];
    row[0] = slope(i, {1, 0, 0});
    row[2] = slope(i, {0, 0, 1});
    row[1] = from.model == ColorModel::Rgb ? slope(i, {1, 1, 1}) - row[0] - row[2] : slope(i, {0, 1, 0});
    row[3] = to_fixed(base[i] + 0.5) -
             static_cast<int>(row[0] * anchor[0] + row[1] * anchor[1] + row[2] * anchor[2]);
  }
  return matrix;
}

std::uint32_t to_pixel(std::uint32_t argb, const ColorSpace& to) {
  const kernel::ColorMatrix matrix = color_matrix(kFullRangeRgb, to);
  const auto byte = [argb](int shift) { return static_cast<int>(argb >> shift & 255); };
  std::uint32_t pixel = argb & 0xff000000;
  for (int i = 0; i < 3; ++i) {
    const auto& row = matrix.row[i];
    pixel |= std::clamp((row[0] * byte(16) + row[1] * byte(8) + row[2] * byte(0) + row[3]) >> 16, 0, 255)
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
