#include "reference/resample.hpp"

#include <cmath>

#include "reference/alpha.hpp"
#include "reference/convert.hpp"

namespace reference {
namespace {

/// One plane of the source, and what lies around it.
struct Surface {
  int operator()(int x, int y) const {
    if (border == Border::fill && !plane.contains(x, y)) return fill;
    return plane(fold(x, plane.width), fold(y, plane.height));
  }

  /// A mirror shows the edge sample twice.
  int fold(int index, int size) const {
    const auto modulo = [&](int period) { return (index % period + period) % period; };
    if (border == Border::wrap) return modulo(size);
    if (border == Border::mirror) return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
    return std::clamp(index, 0, size - 1);
  }

  const Plane& plane;
  Border border;
  int fill;
};

/// The weights of the samples at -1, 0, 1 and 2 for a point at `t`, from 0 to 1.
std::array<double, 4> tap_weights(double t, Interpolation interpolation) {
  if (interpolation == Interpolation::nearest) return {0, t < 0.5 ? 1.0 : 0.0, t < 0.5 ? 0.0 : 1.0, 0};
  if (interpolation == Interpolation::bilinear) return {0, 1 - t, t, 0};
  return {((2 - t) * t - 1) * t / 2, ((3 * t - 5) * t * t + 2) / 2, ((4 - 3 * t) * t + 1) * t / 2,
          (t - 1) * t * t / 2};
}

int64_t shift_rounded(int64_t value, int bits) { return (value + (int64_t{1} << (bits - 1))) >> bits; }

/// Four samples along one axis, from `first` on.
struct Taps {
  int first;
  std::array<double, 4> weights;  ///< As integers they sum to 4096, and otherwise to 1.
};

/// Integer weights see 8 bits of a position.
Taps taps_at(double place, Interpolation interpolation, Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::integers)
    place = std::floor(place * 256 + (interpolation == Interpolation::nearest ? 0 : 0.5)) / 256;
  const double whole = std::floor(std::clamp(place, -1e8, 1e8));
  Taps taps{static_cast<int>(whole) - 1, tap_weights(std::clamp(place - whole, 0.0, 1.0), interpolation)};
  if (arithmetic == Arithmetic::exact) return taps;
  auto& weights = taps.weights;
  for (double& weight : weights) weight = std::floor(weight * 4096 + 0.5);
  weights[1] = 4096 - weights[0] - weights[2] - weights[3];
  return taps;
}

/// Makes the samples of one component.
struct Sampler {
  [[nodiscard]] int plain(const Taps& across, const Taps& down) const {
    // In integers each row's sum keeps 8 bits after the point; fewer beyond 10-bit samples, so that all fits
    // in 32 bits.
    const int kept_bits = std::min(18 - format.depth, 8);
    const bool is_exact = arithmetic == Arithmetic::exact;
    double sum = 0;
    for (int j = 0; j < 4; ++j) {
      if (down.weights[j] == 0) continue;
      double row = 0;
      for (int i = 0; i < 4; ++i)
        row += across.weights[i] == 0 ? 0 : across.weights[i] * colors(across.first + i, down.first + j);
      sum += down.weights[j] *
             (is_exact ? row : static_cast<double>(shift_rounded(std::llround(row), 12 - kept_bits)));
    }
    return static_cast<int>(
        std::clamp<int64_t>(is_exact ? std::llround(sum) : shift_rounded(std::llround(sum), 12 + kept_bits),
                            0, format.max_sample()));
  }

  /// In integers a tap's weight has 14 bits.
  [[nodiscard]] int weighted(const Taps& across, const Taps& down, const Surface& alphas, int black) const {
    const bool is_exact = arithmetic == Arithmetic::exact;
    const int skipped = interpolation == Interpolation::bicubic ? 0 : 1;
    double color = 0;
    double cover = 0;
    bool is_opaque = true;
    for (int j = skipped; j < 4 - skipped; ++j) {
      for (int i = skipped; i < 4 - skipped; ++i) {
        const int own = colors(across.first + i, down.first + j);
        const int alpha = alphas(across.first + i, down.first + j);
        const double weight = across.weights[i] * down.weights[j];
        const double rounded = is_exact ? weight : std::floor(weight / 1024 + 0.5);
        color += rounded * (is_exact ? 1.0 * own * alpha : premultiplied(own, alpha, format));
        cover += rounded * alpha;
        is_opaque &= alpha == format.max_sample();
      }
    }
    if (is_opaque) return plain(across, down);
    if (cover <= 0) return black;
    if (is_exact)
      return static_cast<int>(std::lround(std::clamp<double>(color / cover, 0, format.max_sample())));
    return unweighted(std::llround(std::clamp(color, 0.0, format.depth == 8 ? 255 * cover : cover)),
                      std::llround(cover), 1 << 14, format);
  }

  const Format& format;
  Surface colors;
  Interpolation interpolation;
  Arithmetic arithmetic;
};

}  // namespace

Picture resample(const Picture& picture, Size size, const Locator& locate, const Sampling& sampling,
                 Arithmetic arithmetic) {
  const Format& format = picture.format();
  const bool weighs = format.has_alpha() && sampling.interpolation != Interpolation::nearest;
  const Pixel black = deep_pixel_of(0, picture.encoding);
  const Pixel fill =
      weighs && sampling.fill_color >> 24 == 0 ? black : deep_pixel_of(sampling.fill_color, picture.encoding);

  Picture result(picture.encoding, size.width, size.height);
  for (int c = format.components() - 1; c >= 0; --c) {  // Alpha first.
    const bool is_weighted = weighs && c < 3;
    const Plane alphas = is_weighted ? alphas_under(picture, c) : Plane();
    const Plane made_alphas = is_weighted ? alphas_under(result, c) : Plane();
    const Sampler sampler{format,
                          {picture.components[c], sampling.border, c < 3 ? fill.color[c] : fill.alpha},
                          sampling.interpolation,
                          arithmetic};
    Plane& plane = result.components[c];
    plane = Plane::of(plane.width, plane.height, [&](int x, int y) {
      if (is_weighted && made_alphas(x, y) == 0) return black.color[c];
      const std::optional<Point> place = locate(format.is_chroma(c), x, y);
      if (!place) return sampler.colors.fill;
      const Taps across = taps_at(place->x, sampling.interpolation, arithmetic);
      const Taps down = taps_at(place->y, sampling.interpolation, arithmetic);
      return is_weighted
                 ? sampler.weighted(across, down, {alphas, sampling.border, fill.alpha}, black.color[c])
                 : sampler.plain(across, down);
    });
  }
  return result;
}

}  // namespace reference
