#include "reference/canny.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "reference/convert.hpp"

namespace reference {
namespace {

/// Maps any index to one in 0..size - 1.
using BorderRule = int (*)(int index, int size);

int repeat_edge(int index, int size) { return std::clamp(index, 0, size - 1); }

/// ... 2 1 | 0 1 2 ... without the edge pixel twice.
int reflect(int index, int size) {
  if (index >= 0 && index < size) return index;
  if (size == 1) return 0;
  const int period = 2 * (size - 1);
  const int phase = std::abs(index) % period;
  return phase < size ? phase : period - phase;
}

/// Weighs each pixel's neighbours by `across` and then by `down`, keeping every bit.
Plane correlate(const Plane& plane, const std::vector<int>& across, const std::vector<int>& down,
                BorderRule border) {
  const int taps = static_cast<int>(across.size());
  const Plane rows = Plane::of(plane.width, plane.height, [&](int x, int y) {
    int sum = 0;
    for (int i = 0; i < taps; ++i) sum += across[i] * plane(border(x + i - taps / 2, plane.width), y);
    return sum;
  });
  return Plane::of(plane.width, plane.height, [&](int x, int y) {
    int sum = 0;
    for (int i = 0; i < taps; ++i) sum += down[i] * rows(x, border(y + i - taps / 2, plane.height));
    return sum;
  });
}

Plane blur(const Plane& levels, double sigma) {
  const std::vector<int> taps = gaussian_taps(sigma);
  Plane blurred = correlate(levels, taps, taps, reflect);
  for (int& sum : blurred.values) sum = (sum + 32768) >> 16;
  return blurred;
}

Plane stretch(Plane levels) {
  const int min = *std::min_element(levels.values.begin(), levels.values.end());
  const int max = *std::max_element(levels.values.begin(), levels.values.end());
  if (min == max) return levels;
  for (int& level : levels.values) level = (level - min) * 255 / (max - min);
  return levels;
}

struct Gradient {
  Plane x, y, magnitude;
};

/// Aperture 7 would not fit in 16 bits, so its gradients and thresholds are divided.
int gradient_divisor(const CannySettings& settings) { return settings.aperture == 7 ? 16 : 1; }

Gradient sobel(const Plane& levels, const CannySettings& settings) {
  std::vector<int> smooth = {1, 2, 1};
  std::vector<int> derive = {-1, 0, 1};
  if (settings.aperture == 5) {
    smooth = {1, 4, 6, 4, 1};
    derive = {-1, -2, 0, 2, 1};
  } else if (settings.aperture == 7) {
    smooth = {1, 6, 15, 20, 15, 6, 1};
    derive = {-1, -4, -5, 0, 5, 4, 1};
  }
  Plane gx = correlate(levels, derive, smooth, repeat_edge);
  Plane gy = correlate(levels, smooth, derive, repeat_edge);
  if (const double divisor = gradient_divisor(settings); divisor > 1) {
    for (Plane* plane : {&gx, &gy}) {
      for (int& value : plane->values) value = static_cast<int>(std::nearbyint(value / divisor));
    }
  }
  Plane magnitude = Plane::of(levels.width, levels.height, [&](int x, int y) {
    return settings.norm == Norm::l2 ? gx(x, y) * gx(x, y) + gy(x, y) * gy(x, y)
                                     : std::abs(gx(x, y)) + std::abs(gy(x, y));
  });
  return {std::move(gx), std::move(gy), std::move(magnitude)};
}

/// A threshold in the units of Gradient::magnitude.
int64_t magnitude_of(double threshold, const CannySettings& settings) {
  const double scaled = threshold / gradient_divisor(settings);
  return static_cast<int64_t>(settings.norm == Norm::l2 ? scaled * scaled : scaled);
}

/// Rounded down to its five leading bits.
int64_t coarsen(int magnitude) {
  int dropped = 0;
  while (magnitude >> dropped >= 32) ++dropped;
  return magnitude >> dropped << dropped;
}

/// The high threshold is the gradient's 90th percentile; but at least 5 times its median, which noise alone
/// does not reach, and at least the gradient of a step of 4 levels. The low one is 2/5 of it. Of
/// every 16 rows, the first 8 count.
Thresholds pick_thresholds(const Gradient& gradient, const CannySettings& settings) {
  std::vector<int> sorted;
  for (int y = 0; y < gradient.magnitude.height; ++y) {
    for (int x = 0; x < (y % 16 < 8 ? gradient.magnitude.width : 0); ++x)
      sorted.push_back(gradient.magnitude(x, y));
  }
  std::sort(sorted.begin(), sorted.end());
  const auto percentile = [&](size_t percent) {
    return coarsen(sorted[(sorted.size() * percent + 99) / 100 - 1]);
  };
  const auto like_magnitude = [&](int factor) {
    return settings.norm == Norm::l2 ? factor * factor : factor;
  };
  const int gain = settings.aperture == 3 ? 4 : settings.aperture == 5 ? 48 : 640;

  int64_t high =
      std::max({percentile(90), percentile(50) * like_magnitude(5), magnitude_of(4 * gain, settings)});
  high = std::min(high, int64_t{1} << 30);
  const int64_t low = high * like_magnitude(2) / like_magnitude(5);

  // The half keeps the square of a root from falling just short.
  const auto threshold_of = [&](double magnitude) {
    return (settings.norm == Norm::l2 ? std::sqrt(magnitude + 0.5) : magnitude) * gradient_divisor(settings);
  };
  return {threshold_of(static_cast<double>(low)), threshold_of(static_cast<double>(high))};
}

Thresholds thresholds_for(const Gradient& gradient, const CannySettings& settings) {
  if (settings.auto_threshold) return pick_thresholds(gradient, settings);
  const auto [low, high] = std::minmax(settings.low_threshold, settings.high_threshold);
  return {low, high};
}

Gradient gradient_of(const Plane& levels, const CannySettings& settings) {
  const Plane blurred = blur(levels, settings.sigma);
  return sobel(settings.normalize ? stretch(blurred) : blurred, settings);
}

/// Whether the magnitude at (x, y) is the greatest along its gradient.
bool is_ridge(const Gradient& gradient, int x, int y) {
  const auto beside = [&](int dx, int dy) {
    return gradient.magnitude.contains(x + dx, y + dy) ? gradient.magnitude(x + dx, y + dy) : 0;
  };
  const int m = gradient.magnitude(x, y);
  const int64_t gx = gradient.x(x, y);
  const int64_t gy = gradient.y(x, y);
  const int64_t rise = std::abs(gy) << 15;
  const int64_t shallow = std::abs(gx) * 13573;          // tan 22.5 degrees, times 2^15
  const int64_t steep = shallow + (std::abs(gx) << 16);  // tan 67.5 degrees is 2 more
  if (rise < shallow) return m > beside(-1, 0) && m >= beside(1, 0);
  if (rise > steep) return m > beside(0, -1) && m >= beside(0, 1);
  const int slant = (gx < 0) == (gy < 0) ? 1 : -1;
  return m > beside(-slant, -1) && m > beside(slant, 1);
}

/// Marks each ridge pixel above `low` that is connected through such pixels to one above `high`.
Plane trace(const Gradient& gradient, int64_t low, int64_t high) {
  Plane edges(gradient.magnitude.width, gradient.magnitude.height);
  std::vector<std::pair<int, int>> frontier;
  const auto mark_if_above = [&](int64_t threshold, int x, int y) {
    if (!edges.contains(x, y) || edges(x, y) != 0) return;
    if (gradient.magnitude(x, y) <= threshold || !is_ridge(gradient, x, y)) return;
    edges(x, y) = 255;
    frontier.emplace_back(x, y);
  };
  for (int y = 0; y < edges.height; ++y) {
    for (int x = 0; x < edges.width; ++x) mark_if_above(high, x, y);
  }
  while (!frontier.empty()) {
    const auto [x, y] = frontier.back();
    frontier.pop_back();
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) mark_if_above(low, x + dx, y + dy);
    }
  }
  return edges;
}

/// `over` laid on `under` with an opacity from 0 to 255.
Color blend(const Color& under, const Color& over, int opacity) {
  Color result;
  for (size_t c = 0; c < result.size(); ++c) {
    result.at(c) = divide_rounded(under.at(c) * (255 - opacity) + over.at(c) * opacity, 255);
  }
  return result;
}

}  // namespace

std::vector<int> gaussian_taps(double sigma) {
  const int count = static_cast<int>(std::nearbyint(6 * sigma + 1)) | 1;
  const int radius = count / 2;
  if (radius == 0) return {256};
  std::vector<double> weights(count);
  for (int i = 0; i < count; ++i) weights[i] = std::exp(-(i - radius) * (i - radius) / (2 * sigma * sigma));
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);

  std::vector<int> taps(count);
  taps[radius] = 256;
  double carried = 0;
  for (int i = 0; i < radius; ++i) {
    const double wanted = weights[i] / total * 256 + carried;
    taps[i] = taps[count - 1 - i] = static_cast<int>(std::nearbyint(wanted));
    carried = wanted - taps[i];
    taps[radius] -= 2 * taps[i];
  }
  return taps;
}

Plane canny_edges(const Plane& levels, const CannySettings& settings) {
  const Gradient gradient = gradient_of(levels, settings);
  const auto [low, high] = thresholds_for(gradient, settings);
  return trace(gradient, magnitude_of(low, settings), magnitude_of(high, settings));
}

Thresholds canny_thresholds(const Plane& levels, const CannySettings& settings) {
  return thresholds_for(gradient_of(levels, settings), settings);
}

Picture canny(const Picture& picture, const Encoding& to, const CannySettings& settings) {
  const Plane edges = canny_edges(luma(picture), settings);
  if (settings.mode == CannyMode::edges) return from_levels(edges, to);

  const int opacity = static_cast<int>(settings.edge_color >> 24);
  if (picture.format().depth > 8) {
    const DeepConversion recolor(picture.encoding, to);
    const Color ink = deep_pixel_of(settings.mode == CannyMode::mask ? 0 : settings.edge_color, to).color;
    return paint_deep(to, picture.width, picture.height, [&](int x, int y) {
      const Pixel pixel = deep_pixel_at(picture, x, y);
      const bool on_edge = edges(x, y) != 0;
      const int cover = settings.mode == CannyMode::mask ? (on_edge ? 0 : 255) : (on_edge ? opacity : 0);
      return Pixel{blend(recolor(pixel.color), ink, cover), recolor.alpha(pixel.alpha)};
    });
  }

  const ColorConversion recolor(picture.encoding, to);
  const Color ink = ColorConversion("RGB", to)(rgb_of(settings.edge_color));
  return paint(to, picture.width, picture.height, [&](int x, int y) {
    Pixel pixel = pixel_at(picture, x, y);
    pixel.color = recolor(pixel.color);
    const bool on_edge = edges(x, y) != 0;
    if (settings.mode == CannyMode::mask && !on_edge) pixel.color = color_of(0, to);
    if (settings.mode == CannyMode::overlay && on_edge) pixel.color = blend(pixel.color, ink, opacity);
    return pixel;
  });
}

}  // namespace reference
