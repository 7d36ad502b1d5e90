#include "reference/color.hpp"

#include <cmath>

#include "reference/picture.hpp"

namespace reference {
namespace {

using Vector = std::array<double, 3>;

/// The shares of red, green and blue in Y.
Vector luma_weights(Matrix matrix) {
  const auto weights = [](double red, double blue) { return Vector{red, 1 - red - blue, blue}; };
  switch (matrix) {
    case Matrix::bt709: return weights(0.2126, 0.0722);
    case Matrix::bt2020: return weights(0.2627, 0.0593);
    case Matrix::fcc: return weights(0.30, 0.11);
    case Matrix::smpte240m: return weights(0.212, 0.087);
    case Matrix::bt601: break;
  }
  return weights(0.299, 0.114);
}

struct Scale {
  double black, luma_span, chroma_span;
};

Scale scale_of(Range range) { return range == Range::limited ? Scale{16, 219, 224} : Scale{0, 255, 255}; }

/// To red, green and blue from 0 to 1, which a YUV colour may leave.
Vector decode(const Color& color, const Encoding& encoding) {
  const Scale scale = scale_of(encoding.range);
  const auto level = [&](int sample) { return (sample - scale.black) / scale.luma_span; };
  if (encoding.format->family == Family::rgb) return {level(color[0]), level(color[1]), level(color[2])};
  const double y = level(color[0]);
  if (encoding.format->family == Family::gray) return {y, y, y};
  const auto [kr, kg, kb] = luma_weights(encoding.matrix);
  const double blue = y + 2 * (1 - kb) * (color[1] - 128) / scale.chroma_span;
  const double red = y + 2 * (1 - kr) * (color[2] - 128) / scale.chroma_span;
  return {red, (y - kr * red - kb * blue) / kg, blue};
}

Vector encode(const Vector& rgb, const Encoding& encoding, const Vector& weights) {
  const Scale scale = scale_of(encoding.range);
  const auto sample = [&](double level) { return scale.black + level * scale.luma_span; };
  const auto [red, green, blue] = rgb;
  if (encoding.format->family == Family::rgb) return {sample(red), sample(green), sample(blue)};
  const auto [kr, kg, kb] = weights;
  const double y = kr * red + kg * green + kb * blue;
  if (encoding.format->family == Family::gray) return {sample(y), 128, 128};
  return {sample(y), 128 + scale.chroma_span * (blue - y) / (2 * (1 - kb)),
          128 + scale.chroma_span * (red - y) / (2 * (1 - kr))};
}

Vector convert_unclamped(const Color& color, const Encoding& from, const Encoding& to) {
  // Gray from YUV is its Y, and from RGB its luma.
  Vector weights = {9798 / 32768.0, 19235 / 32768.0, 3735 / 32768.0};
  if (from.format->family == Family::yuv) weights = luma_weights(from.matrix);
  if (to.format->family == Family::yuv) weights = luma_weights(to.matrix);
  return encode(decode(color, from), to, weights);
}

bool is_limited_10_bit(const Encoding& encoding) {
  return encoding.format->depth == 10 && encoding.range == Range::limited;
}

}  // namespace

int narrow(int sample, const Encoding& encoding) {
  if (is_limited_10_bit(encoding)) return std::min((sample + 2) >> 2, 255);
  return std::min(divide_rounded(int64_t{sample} * 255, encoding.format->max_sample()), 255);
}

int widen(int sample, const Encoding& encoding, int component) {
  if (is_limited_10_bit(encoding)) return sample << 2;
  if (encoding.format->depth == 10 && encoding.format->is_chroma(component)) {
    return std::max(512 + static_cast<int>(std::lround((sample - 128) * 1023 / 255.0)),
                    0);  // Neutral stays so.
  }
  return divide_rounded(int64_t{sample} * encoding.format->max_sample(), 255);
}

int level_of(int sample, Range range) {
  if (range == Range::full) return sample;
  return divide_rounded(int64_t{std::clamp(sample, 16, 235) - 16} * 255, 219);
}

int sample_of(int level, Range range) {
  return range == Range::full ? level : 16 + divide_rounded(int64_t{level} * 219, 255);
}

int luma_of(const Color& color, const Encoding& encoding) {
  const auto level = [&](int component) { return level_of(color.at(component), encoding.range); };
  if (encoding.format->family != Family::rgb) return level(0);
  return (9798 * level(0) + 19235 * level(1) + 3735 * level(2) + 16384) >> 15;
}

Color color_of(int level, const Encoding& encoding) {
  const int sample = sample_of(level, encoding.range);
  return encoding.format->family == Family::rgb ? Color{sample, sample, sample} : Color{sample, 128, 128};
}

Vector convert_exactly(const Color& color, const Encoding& from, const Encoding& to) {
  Vector result = convert_unclamped(color, from, to);
  for (double& sample : result) sample = std::clamp(sample, 0.0, 255.0);
  return result;
}

ColorConversion::ColorConversion(const Encoding& from, const Encoding& to)
    : source_black_(color_of(0, from)), target_black_(color_of(0, to)) {
  for (int c = 0; c < 3; ++c) {
    const auto effect_of = [&](int first, int second, int third) {
      const Color moved = {source_black_[0] + first, source_black_[1] + second, source_black_[2] + third};
      return static_cast<int>(
          std::lround((convert_unclamped(moved, from, to)[c] - target_black_[c]) * 65536));
    };
    Color& weights = weights_[c];
    weights = {effect_of(1, 0, 0), effect_of(0, 1, 0), effect_of(0, 0, 1)};
    // Green takes up the others' rounding, so that grays stay gray.
    if (from.format->family == Family::rgb) weights[1] = effect_of(1, 1, 1) - weights[0] - weights[2];
  }
}

Color ColorConversion::operator()(const Color& color) const {
  Color result;
  for (int c = 0; c < 3; ++c) {
    int sum = 32768;
    for (int i = 0; i < 3; ++i) sum += weights_[c][i] * (color[i] - source_black_[i]);
    result[c] = std::clamp(target_black_[c] + (sum >> 16), 0, 255);
  }
  return result;
}

}  // namespace reference
