#include "reference/shade.hpp"

#include <cmath>

#include "reference/convert.hpp"

namespace reference {
namespace {

constexpr double kWhite = 65535;

const Depth& deep_rgb() {
  static const Depth depth("RGB", 16);
  return depth;
}

}  // namespace

Rgba rgba_at(const Picture& picture, int x, int y) {
  const auto [stored, alpha] =
      deep_pixel_at(picture, std::clamp(x, 0, picture.width - 1), std::clamp(y, 0, picture.height - 1));
  const auto rgb =
      convert_deep_exactly({1.0 * stored[0], 1.0 * stored[1], 1.0 * stored[2]}, picture.encoding, deep_rgb());
  return {rgb[0] / kWhite, rgb[1] / kWhite, rgb[2] / kWhite, 1.0 * alpha / picture.format().max_sample()};
}

double luma_of(const Rgba& color) { return (9798 * color[0] + 19235 * color[1] + 3735 * color[2]) / 32768; }

Picture shade(const Encoding& to, Size size, const std::function<Rgba(int, int)>& color_at) {
  const auto whole = [](double value) { return static_cast<int>(std::lround(value)); };
  return storable(paint_deep(to, size.width, size.height, [&](int x, int y) {
    Rgba color = color_at(x, y);
    for (double& part : color) part = std::isnan(part) ? 0 : std::clamp(part, 0.0, 1.0);
    const auto stored =
        convert_deep_exactly({kWhite * color[0], kWhite * color[1], kWhite * color[2]}, deep_rgb(), to);
    return Pixel{{whole(stored[0]), whole(stored[1]), whole(stored[2])},
                 whole(color[3] * to.format->max_sample())};
  }));
}

}  // namespace reference
