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

}  // namespace

Plane deep_levels(const Picture& picture, Weights weights) {
  const Format& format = picture.format();
  const bool is_stored =
      format.family == Family::gray || (format.family == Family::yuv && weights == Weights::luma);
  const DeepConversion to_full_range(picture.encoding, Depth(is_stored ? "GRAY8" : "RGB", format.depth));
  return Plane::of(picture.width, picture.height, [&](int x, int y) {
    const Color color = to_full_range(deep_pixel_at(picture, x, y).color);
    return is_stored ? color[0] : weigh(color, weights);
  });
}

Picture from_deep_levels(const Plane& levels, const Encoding& to, const Picture& source) {
  const DeepConversion show(Depth("GRAY8", source.format().depth), to);
  return paint_deep(to, levels.width, levels.height, [&](int x, int y) {
    return Pixel{show({levels(x, y), 0, 0}), show.alpha(deep_pixel_at(source, x, y).alpha)};
  });
}

Plane gray_levels(const Picture& picture, Weights weights) {
  if (weights == Weights::luma) return luma(picture);
  const ColorConversion to_rgb(picture.encoding, "RGB");
  return Plane::of(picture.width, picture.height,
                   [&](int x, int y) { return weigh(to_rgb(pixel_at(picture, x, y).color), weights); });
}

Picture gray(const Picture& picture, const Encoding& to, Weights weights) {
  if (picture.format().depth > 8) return from_deep_levels(deep_levels(picture, weights), to, picture);
  return from_levels(gray_levels(picture, weights), to, &picture);
}

}  // namespace reference
