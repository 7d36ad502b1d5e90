#include "video/color.hpp"

namespace gpufilters {
namespace {

/// The weights of red, green and blue in luma.
Color luma_weights(YuvMatrix matrix) {
  const auto from = [](double red, double blue) { return Color{red, 1 - red - blue, blue}; };
  switch (matrix) {
    case YuvMatrix::Bt709: return from(0.2126, 0.0722);
    case YuvMatrix::Bt2020: return from(0.2627, 0.0593);
    case YuvMatrix::Fcc: return from(0.30, 0.11);
    case YuvMatrix::Smpte240m: return from(0.212, 0.087);
    default: return from(0.299, 0.114);
  }
}

double luma_scale(const ColorSpace& space) { return space.full_range ? 1 : 219.0 / 255; }
double chroma_scale(const ColorSpace& space) { return space.full_range ? 1 : 224.0 / 255; }

Color to_rgb(const ColorSpace& space, const Color& stored) {
  const auto level = [&](double sample) { return (sample - space.black()) / luma_scale(space); };
  if (space.model == ColorModel::Rgb) return {level(stored[0]), level(stored[1]), level(stored[2])};
  const double luma = level(stored[0]);
  if (space.model == ColorModel::Gray) return {luma, luma, luma};
  const Color weight = luma_weights(space.matrix);
  const double blue = luma + (stored[1] - 128) / chroma_scale(space) * 2 * (1 - weight[2]);
  const double red = luma + (stored[2] - 128) / chroma_scale(space) * 2 * (1 - weight[0]);
  return {red, (luma - weight[0] * red - weight[2] * blue) / weight[1], blue};
}

Color from_rgb(const ColorSpace& space, const Color& weight, const Color& rgb) {
  const auto sample = [&](double level) { return space.black() + level * luma_scale(space); };
  if (space.model == ColorModel::Rgb) return {sample(rgb[0]), sample(rgb[1]), sample(rgb[2])};
  const double luma = weight[0] * rgb[0] + weight[1] * rgb[1] + weight[2] * rgb[2];
  if (space.model == ColorModel::Gray) return {sample(luma), 0, 0};
  return {sample(luma), 128 + (rgb[2] - luma) / (2 * (1 - weight[2])) * chroma_scale(space),
          128 + (rgb[0] - luma) / (2 * (1 - weight[0])) * chroma_scale(space)};
}

Color rescaled(Color samples, const ColorSpace& space, int from_bits, int to_bits) {
  const auto span = [&](int bits) { return (1 << bits) - (space.full_range ? 1.0 : 0.0); };
  for (int c = 0; c < 3; ++c) {
    const auto zero = [&](int bits) { return c > 0 && space.model == ColorModel::Yuv ? 1 << (bits - 1) : 0; };
    samples[c] = (samples[c] - zero(from_bits)) * span(to_bits) / span(from_bits) + zero(to_bits);
  }
  return samples;
}

}  // namespace

Color SampleScale::to_8_bits(const Color& samples) const { return rescaled(samples, space, bits, 8); }
Color SampleScale::from_8_bits(const Color& values) const { return rescaled(values, space, 8, bits); }

ColorSpace ColorSpace::of(const Format& format, const Colorimetry& color) {
  if (format.is_yuv()) return {ColorModel::Yuv, color.full_range, color.matrix};
  return {format.is_rgb() ? ColorModel::Rgb : ColorModel::Gray, color.full_range};
}

Color convert(const ColorSpace& from, const ColorSpace& to, const Color& stored) {
  const Color gray = {kGrayWeights[0] / 32768.0, kGrayWeights[1] / 32768.0, kGrayWeights[2] / 32768.0};
  const Color weight = to.model == ColorModel::Yuv     ? luma_weights(to.matrix)
                       : from.model == ColorModel::Yuv ? luma_weights(from.matrix)
                                                       : gray;
  return from_rgb(to, weight, to_rgb(from, stored));
}

}  // namespace gpufilters
