#include "reference/gray.hpp"

#include "reference/convert.hpp"

namespace reference {
namespace {

int weigh(const Color& rgb, Weights weights) {
  const auto [red, green, blue] = rgb;
  if (weights == Weights::bt709) return (6966 * red + 23436 * green + 2366 * blue + 16384) >> 15;
  if (weights == Weights::average) return (red + green + blue) / 3;
  return (9798 * red + 19235 * green + 3735 * blue + 16384) >> 15;
}

/// The level has the picture's depth.
Picture deep_gray(const Picture& picture, const Encoding& to, Weights weights) {
  const Format& format = picture.format();
  const bool is_stored =
      format.family == Family::gray || (format.family == Family::yuv && weights == Weights::luma);
  const Depth levels("GRAY8", format.depth);
  const DeepConversion to_full_range(picture.encoding, is_stored ? levels : Depth("RGB", format.depth));
  const DeepConversion show(levels, to);
  return paint_deep(to, picture.width, picture.height, [&](int x, int y) {
    const Pixel pixel = deep_pixel_at(picture, x, y);
    const Color color = to_full_range(pixel.color);
    return Pixel{show({is_stored ? color[0] : weigh(color, weights), 0, 0}), show.alpha(pixel.alpha)};
  });
}

}  // namespace

Plane gray_levels(const Picture& picture, Weights weights) {
  if (weights == Weights::luma) return luma(picture);
  const ColorConversion to_rgb(picture.encoding, "RGB");
  return Plane::of(picture.width, picture.height,
                   [&](int x, int y) { return weigh(to_rgb(pixel_at(picture, x, y).color), weights); });
}

Picture gray(const Picture& picture, const Encoding& to, Weights weights) {
  if (picture.format().depth > 8) return deep_gray(picture, to, weights);
  return from_levels(gray_levels(picture, weights), to, &picture);
}

}  // namespace reference
