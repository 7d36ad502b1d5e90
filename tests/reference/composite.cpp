#include "reference/composite.hpp"

#include <cmath>

#include "reference/convert.hpp"
#include "reference/scale.hpp"

namespace reference {
namespace {

struct RealPixel {
  std::array<double, 3> color{};
  double alpha = 1;
};

Picture fitted(const Picture& picture, const Encoding& to, const Rectangle& place) {
  const Size size{place.width, place.height};
  return picture.size() == size ? convert(picture, to) : scale(picture, to, {.size = size});
}

/// The frame's colours and depth, with no shared chroma.
Encoding unsubsampled(const Encoding& to) {
  const Format& format = *to.format;
  if (format.family != Family::yuv) return to;
  return {format.depth == 8 ? "Y444" : "Y444_" + std::to_string(format.depth) + "LE", to.range, to.matrix};
}

void lay(RealPixel& ground, const RealPixel& ink, Blending blending) {
  const double below = blending == Blending::source ? 0 : ground.alpha;
  const double shown = ink.alpha + below * (1 - ink.alpha);
  for (int c = 0; c < 3 && shown > 0; ++c)
    ground.color[c] += (ink.color[c] - ground.color[c]) * ink.alpha / shown;
  ground.alpha = blending == Blending::add ? std::min(ink.alpha + below, 1.0) : shown;
}

RealPixel real(const Pixel& pixel, double alpha) {
  return {{1.0 * pixel.color[0], 1.0 * pixel.color[1], 1.0 * pixel.color[2]}, alpha};
}

}  // namespace

Picture composite(const std::vector<Layer>& layers, const Encoding& to, Size size, Background background) {
  std::vector<RealPixel> frame;
  const bool is_clear = background == Background::transparent && to.format->has_alpha();
  const auto gray = [&](unsigned level) {
    return real(deep_pixel_of(level * 0x10101, to), is_clear ? 0 : 1);
  };
  const RealPixel even = gray(background == Background::checker ? 80
                              : background == Background::white ? 255
                                                                : 0),
                  odd = background == Background::checker ? gray(160) : even;
  for (int i = 0; i < size.width * size.height; ++i)
    frame.push_back((i % size.width / 8 + i / size.width / 8) % 2 == 0 ? even : odd);

  for (const auto& [picture, place, opacity, blending, masks] : layers) {
    const bool has_alpha = picture.format().has_alpha();
    const bool is_scaled = picture.size() != Size{place.width, place.height};
    const Picture own = has_alpha ? fitted(picture, picture.encoding, place) : picture;
    const Picture colors = fitted(own, is_scaled && !has_alpha ? to : unsubsampled(to), place);
    std::vector<Picture> grays;
    for (const Picture& mask : masks) grays.push_back(fitted(mask, "GRAY8", place));
    for (int y = std::max(-place.y, 0); y < std::min(place.height, size.height - place.y); ++y) {
      for (int x = std::max(-place.x, 0); x < std::min(place.width, size.width - place.x); ++x) {
        double alpha = opacity * (has_alpha ? 1.0 * own.components[3](x, y) / own.format().max_sample() : 1);
        for (const Picture& mask : grays) alpha *= mask.components[0](x, y) / 255.0;
        lay(frame[(y + place.y) * size.width + x + place.x], real(deep_pixel_at(colors, x, y), alpha),
            blending);
      }
    }
  }
  return paint_deep(to, size.width, size.height, [&](int x, int y) {
    const RealPixel& pixel = frame[y * size.width + x];
    Pixel result = deep_pixel_of(0, to);
    result.alpha = static_cast<int>(std::lround(pixel.alpha * to.format->max_sample()));
    for (int c = 0; c < 3 && result.alpha > 0; ++c)
      result.color[c] = static_cast<int>(std::lround(pixel.color[c]));
    return result;
  });
}

}  // namespace reference
