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
Vector decode(const Vector& color, const Encoding& encoding) {
  const Scale scale = scale_of(encoding.range);
  const auto level = [&](double sample) { return (sample - scale.black) / scale.luma_span; };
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

Vector real(const Color& color) { return {1.0 * color[0], 1.0 * color[1], 1.0 * color[2]}; }

Vector convert_unclamped(const Vector& color, const Encoding& from, const Encoding& to) {
  // Gray from YUV is its Y, and from RGB its luma.
  Vector weights = {9798 / 32768.0, 19235 / 32768.0, 3735 / 32768.0};
  if (from.format->family == Family::yuv) weights = luma_weights(from.matrix);
  if (to.format->family == Family::yuv) weights = luma_weights(to.matrix);
  return encode(decode(color, from), to, weights);
}

/// Limited ranges grow by powers of two, and full ones to their largest value. Neutral chroma stays the
/// middle.
Vector at_depth(Vector color, const Encoding& encoding, int from_bits, int to_bits) {
  const double gain = encoding.range == Range::limited
                          ? std::ldexp(1, to_bits - from_bits)
                          : (std::ldexp(1, to_bits) - 1) / (std::ldexp(1, from_bits) - 1);
  for (int c = 0; c < 3; ++c) {
    const double middle = encoding.format->is_chroma(c) ? 0.5 : 0;
    color[c] = (color[c] - std::ldexp(middle, from_bits)) * gain + std::ldexp(middle, to_bits);
  }
  return color;
}

Vector convert_deep_unclamped(const Vector& color, const Depth& from, const Depth& to) {
  return at_depth(convert_unclamped(at_depth(color, from.encoding, from.bits, 8), from.encoding, to.encoding),
                  to.encoding, 8, to.bits);
}

}  // namespace

int narrow(int sample, const Encoding& encoding, int component) {
  const int depth = encoding.format->depth;
  const bool is_limited = encoding.range == Range::limited && component < 3;
  return std::min(is_limited ? divide_rounded(sample, 1 << (depth - 8)) : rescale(sample, depth, 8), 255);
}

int widen(int sample, const Encoding& encoding, int component) {
  const int depth = encoding.format->depth;
  if (component == 3) return rescale(sample, 8, depth);
  return std::max(
      static_cast<int>(std::lround(at_depth(real({sample, sample, sample}), encoding, 8, depth)[component])),
      0);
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
  Vector result = convert_unclamped(real(color), from, to);
  for (double& sample : result) sample = std::clamp(sample, 0.0, 255.0);
  return result;
}

ColorConversion::ColorConversion(const Encoding& from, const Encoding& to)
    : source_black_(color_of(0, from)), target_black_(color_of(0, to)) {
  for (int c = 0; c < 3; ++c) {
    const auto effect_of = [&](int first, int second, int third) {
      const Color moved = {source_black_[0] + first, source_black_[1] + second, source_black_[2] + third};
      return static_cast<int>(
          std::lround((convert_unclamped(real(moved), from, to)[c] - target_black_[c]) * 65536));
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

Vector convert_deep_exactly(const Vector& color, const Depth& from, const Depth& to) {
  Vector result = convert_deep_unclamped(color, from, to);
  for (double& sample : result) sample = std::clamp(sample, 0.0, std::ldexp(1, to.bits) - 1);
  return result;
}

DeepConversion::DeepConversion(const Depth& from, const Depth& to)
    : from_bits_(from.bits), to_bits_(to.bits) {
  const Vector black = at_depth(real(color_of(0, from.encoding)), from.encoding, 8, from.bits);
  const Vector base = convert_deep_unclamped(black, from, to);
  for (int i = 0; i < 3; ++i) {
    source_black_[i] = static_cast<int>(std::lround(black[i]));
    target_black_[i] = std::llround(std::ldexp(base[i] + 0.5, 26 - to.bits));
    Vector moved = black;
    moved[i] += 1;
    const Vector effect = convert_deep_unclamped(moved, from, to);
    for (int c = 0; c < 3; ++c)
      weights_[c][i] = std::llround(std::ldexp(effect[c] - base[c], 28 + from.bits - to.bits));
  }
}

int64_t DeepConversion::product(int sample, int fraction, int64_t weight) const {
  return (int64_t{sample} << (30 - from_bits_ - fraction)) * weight >> 32;
}

Color DeepConversion::operator()(const Color& color, int fraction) const {
  Color result;
  for (int c = 0; c < 3; ++c) {
    int64_t sum = target_black_[c];
    for (int i = 0; i < 3; ++i)
      sum += product(color[i], fraction, weights_[c][i]) - product(source_black_[i], 0, weights_[c][i]);
    result[c] = static_cast<int>(std::clamp<int64_t>(sum >> (26 - to_bits_), 0, (1 << to_bits_) - 1));
  }
  return result;
}

int DeepConversion::alpha(int sample, int fraction) const {
  const double gain = (std::ldexp(1, to_bits_) - 1) / (std::ldexp(1, from_bits_) - 1);
  const int64_t sum = product(sample, fraction, std::llround(std::ldexp(gain, 28 + from_bits_ - to_bits_)));
  return static_cast<int>((sum + (1 << (25 - to_bits_))) >> (26 - to_bits_));
}

}  // namespace reference
