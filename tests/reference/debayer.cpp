#include "reference/debayer.hpp"

#include <cmath>

#include "reference/convert.hpp"

namespace reference {
namespace {

/// In sixteenths, for the samples up to 2 away. Each is symmetric, so [down][across] covers a quarter.
using Filter = std::array<std::array<int, 3>, 3>;

/// By DebayerMethod, Malvar, He and Cutler's first.
constexpr std::array<Filter, 2> kGreen = {{{{{8, 4, -2}, {4, 0, 0}, {-2, 0, 0}}}, {{{0, 4, 0}, {4, 0, 0}}}}};
constexpr std::array<Filter, 2> kFromDiagonal = {
    {{{{12, 0, -3}, {0, 4, 0}, {-3, 0, 0}}}, {{{0, 0, 0}, {0, 4, 0}}}}};
constexpr std::array<Filter, 2> kFromBeside = {{{{{10, 8, -2}, {0, -2, 0}, {1, 0, 0}}}, {{{0, 8, 0}}}}};
constexpr Filter kOwn = {{{16, 0, 0}}};

int color_at(const Format& mosaic, int x, int y) {
  return static_cast<int>(std::string_view("rgb").find(mosaic.name[y % 2 * 2 + x % 2]));
}

int reflected(int index, int size) {
  const int phase = std::abs(index) % (2 * size - 2);
  return std::min(phase, 2 * size - 2 - phase);
}

Picture debayer_with(bool exactly, const Picture& mosaic, const Encoding& to,
                     const DebayerSettings& settings) {
  const Format& format = mosaic.format();
  const int largest = to.format->max_sample();
  const double unit = std::ldexp(1, 30 - to.format->depth);
  const double step = to.format->depth > 8 ? 1 << 10 : 1 << 20;
  const int span = std::max(format.max_sample() - settings.black_level, 1);
  std::vector<double> corrected;
  for (int y = 0; y < mosaic.height; ++y) {
    for (int x = 0; x < mosaic.width; ++x) {
      const double gain = std::array{settings.red_gain, 1.0, settings.blue_gain}[color_at(format, x, y)] *
                          (largest * unit) / span;
      const int light = std::max(deep_pixel_at(mosaic, x, y).color[0] - settings.black_level, 0);
      const double value = std::min(light * (exactly ? gain : std::round(gain)), largest * unit);
      corrected.push_back((exactly ? value : std::floor(value / step + 0.5) * step) / unit);
    }
  }

  const auto component = [&](int x, int y, int c) {
    const int own = color_at(format, x, y);
    const auto method = static_cast<size_t>(settings.method);
    const Filter& filter = own == c   ? kOwn
                           : c == 1   ? kGreen[method]
                           : own == 1 ? kFromBeside[method]
                                      : kFromDiagonal[method];
    const bool is_turned = own == 1 && color_at(format, x + 1, y) != c;
    double sum = 0;
    for (int j = -2; j <= 2; ++j) {
      for (int i = -2; i <= 2; ++i) {
        const int weight = filter[std::abs(is_turned ? i : j)][std::abs(is_turned ? j : i)];
        if (weight != 0)
          sum += weight * corrected[static_cast<size_t>(reflected(y + j, mosaic.height)) * mosaic.width +
                                    reflected(x + i, mosaic.width)];
      }
    }
    return std::clamp(static_cast<int>(std::floor(sum / 16 + 0.5)), 0, largest);
  };
  const ColorConversion shallow("RGB", to);
  const DeepConversion deep({"RGB", to.format->depth}, to);
  return paint_deep(to, mosaic.width, mosaic.height, [&](int x, int y) {
    const Color rgb = {component(x, y, 0), component(x, y, 1), component(x, y, 2)};
    return Pixel{to.format->depth > 8 ? deep(rgb) : shallow(rgb), largest};
  });
}

}  // namespace

Picture mosaic_of(const Picture& picture, const Encoding& mosaic) {
  const Picture rgb = convert(picture, "ARGB64");
  Picture result(mosaic, picture.width, picture.height);
  result.components[0] = Plane::of(picture.width, picture.height, [&](int x, int y) {
    return rescale(rgb.components[color_at(*mosaic.format, x, y)](x, y), 16, mosaic.format->depth);
  });
  return result;
}

Picture debayer(const Picture& mosaic, const Encoding& to, const DebayerSettings& settings) {
  return debayer_with(false, mosaic, to, settings);
}

Picture debayer_exactly(const Picture& mosaic, const Encoding& to, const DebayerSettings& settings) {
  return debayer_with(true, mosaic, to, settings);
}

}  // namespace reference
