#include "reference/blur.hpp"

#include <cmath>
#include <numeric>

#include "reference/alpha.hpp"
#include "reference/canny.hpp"
#include "reference/convert.hpp"

namespace reference {
namespace {

/// The samples of one axis that make one output, with their weights.
using Window = std::vector<std::pair<int, int>>;

bool has_sigma(const BlurSettings& settings) {
  return settings.method == BlurMethod::gaussian || settings.method == BlurMethod::sharpen;
}

/// Without repeating the edge.
int reflected(int index, int size) {
  const int period = std::max(2 * size - 2, 1);
  const int phase = std::abs(index) % period;
  return std::min(phase, period - phase);
}

/// For each of `size` samples that cover `span` pixels.
std::vector<Window> windows_of(int size, int span, const BlurSettings& settings) {
  const bool is_median = settings.method == BlurMethod::median;
  const std::vector<int> taps =
      has_sigma(settings) ? gaussian_taps(settings.sigma / span)
                          : std::vector(std::min(settings.size, is_median ? 15 : 255) / 2 / span * 2 + 1, 1);
  const int radius = static_cast<int>(taps.size()) / 2;
  std::vector<Window> windows(size);
  for (int i = 0; i < size; ++i) {
    if (settings.method == BlurMethod::pixelate) {
      for (int j = std::max(i - settings.size, 0); j < std::min(i + settings.size, size); ++j) {
        if (j * span / settings.size == i * span / settings.size) windows[i].emplace_back(j, 1);
      }
      continue;
    }
    for (int j = -radius; j <= radius; ++j) {
      if (taps[j + radius] != 0)
        windows[i].emplace_back(is_median ? std::clamp(i + j, 0, size - 1) : reflected(i + j, size),
                                taps[j + radius]);
    }
  }
  return windows;
}

struct Windows {
  /// The weighted sum of each sample's window, row after row.
  std::vector<int64_t> sums(const Plane& plane) const {
    std::vector<int64_t> all;
    for (const Window& row : down) {
      std::vector<int64_t> columns(plane.width);
      for (const auto& [y, weight] : row) {
        for (int x = 0; x < plane.width; ++x) columns[x] += int64_t{weight} * plane(x, y);
      }
      for (const Window& column : across) {
        int64_t& sum = all.emplace_back();
        for (const auto& [x, weight] : column) sum += weight * columns[x];
      }
    }
    return all;
  }

  std::vector<Window> across;
  std::vector<Window> down;
};

Plane medians(const Plane& plane, const Windows& windows) {
  std::vector<int> values;
  return Plane::of(plane.width, plane.height, [&](int x, int y) {
    values.clear();
    for (const auto& row : windows.down[y]) {
      for (const auto& column : windows.across[x]) values.push_back(plane(column.first, row.first));
    }
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
  });
}

int black_of(const Picture& picture, int component) {
  return deep_pixel_of(0, picture.encoding).color[component];
}

Plane means(const Picture& picture, int component, const Windows& windows) {
  const Format& format = picture.format();
  Plane plane = picture.components[component];
  const std::vector<int64_t> totals = windows.sums(Plane(plane.width, plane.height, 1));
  if (!format.has_alpha() || component == 3) {
    std::ranges::transform(windows.sums(plane), totals, plane.values.begin(), divide_rounded);
    return plane;
  }
  const Plane alpha = alphas_under(picture, component);
  for (size_t i = 0; i < totals.size(); ++i)
    plane.values[i] = premultiplied(plane.values[i], alpha.values[i], format);
  const std::vector<int64_t> colors = windows.sums(plane);
  const std::vector<int64_t> alphas = windows.sums(alpha);
  const int black = black_of(picture, component);
  for (size_t i = 0; i < totals.size(); ++i)
    plane.values[i] = divide_rounded(alphas[i], totals[i]) == 0
                          ? black
                          : unweighted(colors[i], alphas[i], totals[i], format);
  return plane;
}

/// The amount has 12 bits after the point.
Plane sharpened(const Picture& picture, int component, const Plane& blurred, double amount) {
  const Format& format = picture.format();
  const Plane& own = picture.components[component];
  if (component == 3) return own;
  const Plane alpha = format.has_alpha() ? alphas_under(picture, component) : Plane(own.width, own.height, 1);
  const double strength = format.is_chroma(component) ? 0 : std::round(amount * 4096) / 4096;
  const int black = black_of(picture, component);
  return Plane::of(own.width, own.height, [&](int x, int y) {
    const double sharp = std::floor(own(x, y) + strength * (own(x, y) - blurred(x, y)) + 0.5);
    return alpha(x, y) == 0 ? black : std::clamp<double>(sharp, 0, format.max_sample());
  });
}

/// 1 for each pixel that is filtered.
Plane chosen_pixels(Size size, const BlurSettings& settings) {
  Plane chosen(size.width, size.height, settings.where == Where::inside ? 0 : 1);
  if (settings.where == Where::everywhere) return chosen;
  for (const Rectangle& region : settings.regions) {
    for (int y = std::max(region.y, 0); y < std::min<int64_t>(int64_t{region.y} + region.height, size.height);
         ++y) {
      for (int x = std::max(region.x, 0); x < std::min<int64_t>(int64_t{region.x} + region.width, size.width);
           ++x)
        chosen(x, y) = settings.where == Where::inside ? 1 : 0;
    }
  }
  return chosen;
}

}  // namespace

Picture blur(const Picture& given, const Encoding& to, const BlurSettings& settings) {
  const bool has_one_tap = windows_of(512, 1, settings)[256].size() == 1;
  if (has_one_tap || (settings.method == BlurMethod::sharpen && settings.amount == 0))
    return convert(given, to);

  // Deep YUV with alpha is blurred as whole pixels.
  const bool is_widened =
      given.format().has_alpha() && given.format().depth > 8 && given.format().chroma_width > 1;
  const Picture picture =
      is_widened ? convert(given, {"A444_10LE", given.encoding.range, given.encoding.matrix}) : given;
  const Format& format = picture.format();
  const Plane chosen = chosen_pixels(picture.size(), settings);
  Picture result = picture;
  for (int c = 0; c < format.components(); ++c) {
    const Plane& own = picture.components[c];
    const Windows windows{windows_of(own.width, format.span_x(c), settings),
                          windows_of(own.height, format.span_y(c), settings)};
    Plane filtered =
        settings.method == BlurMethod::median ? medians(own, windows) : means(picture, c, windows);
    if (settings.method == BlurMethod::sharpen) filtered = sharpened(picture, c, filtered, settings.amount);
    for (int y = 0; y < picture.height; ++y) {
      for (int x = 0; x < picture.width; ++x) {
        const int column = x / format.span_x(c);
        const int row = y / format.span_y(c);
        if (chosen(x, y) != 0) result.components[c](column, row) = filtered(column, row);
      }
    }
  }
  return convert(result, to);
}

}  // namespace reference
