#include "reference/convert.hpp"

namespace reference {
namespace {

/// The mean of each block of `across` by `down` values. Blocks at the far edges may be smaller.
Plane shrink(const Plane& plane, int across, int down) {
  return Plane::of(divide_up(plane.width, across), divide_up(plane.height, down), [&](int column, int row) {
    int sum = 0;
    int count = 0;
    for (int y = row * down; y < std::min((row + 1) * down, plane.height); ++y) {
      for (int x = column * across; x < std::min((column + 1) * across, plane.width); ++x, ++count) {
        sum += plane(x, y);
      }
    }
    return divide_rounded(sum, count);
  });
}

}  // namespace

Pixel pixel_at(const Picture& picture, int x, int y) {
  const Format& format = picture.format();
  const auto sample = [&](int c) {
    const int value = picture.components[c](x / format.span_x(c), y / format.span_y(c));
    return format.depth == 8 ? value : narrow(value, picture.encoding);
  };
  if (format.family == Family::gray) return {{sample(0), 128, 128}};
  return {{sample(0), sample(1), sample(2)}, format.has_alpha() ? sample(3) : 255};
}

Picture paint(const Encoding& encoding, int width, int height,
              const std::function<Pixel(int, int)>& pixel_at) {
  Picture picture(encoding, width, height);
  const Format& format = picture.format();
  picture.components.assign(format.components(), Plane(width, height));
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Pixel pixel = pixel_at(x, y);
      for (int c = 0; c < format.colors(); ++c) picture.components[c](x, y) = pixel.color.at(c);
      if (format.has_alpha()) picture.components[3](x, y) = pixel.alpha;
    }
  }
  for (int c = 0; c < format.components(); ++c) {
    Plane& plane = picture.components[c];
    if (format.is_chroma(c)) plane = shrink(plane, format.chroma_width, format.chroma_height);
    if (format.depth == 8) continue;
    for (int& sample : plane.values) sample = widen(sample, encoding, c);
  }
  return picture;
}

Picture convert(const Picture& picture, const Encoding& to) {
  if (picture.encoding == to) return picture;
  const ColorConversion recolor(picture.encoding, to);
  return paint(to, picture.width, picture.height, [&](int x, int y) {
    const Pixel pixel = pixel_at(picture, x, y);
    return Pixel{recolor(pixel.color), pixel.alpha};
  });
}

Plane luma(const Picture& picture) {
  return Plane::of(picture.width, picture.height,
                   [&](int x, int y) { return luma_of(pixel_at(picture, x, y).color, picture.encoding); });
}

Picture from_levels(const Plane& levels, const Encoding& to, const Picture* alpha_source) {
  return paint(to, levels.width, levels.height, [&](int x, int y) {
    return Pixel{color_of(levels(x, y), to),
                 alpha_source != nullptr ? pixel_at(*alpha_source, x, y).alpha : 255};
  });
}

}  // namespace reference
