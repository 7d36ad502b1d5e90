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

Picture gather(const Encoding& encoding, int width, int height,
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
  }
  return picture;
}

}  // namespace

Pixel pixel_at(const Picture& picture, int x, int y) {
  const Format& format = picture.format();
  const auto sample = [&](int c) {
    const int value = picture.components[c](x / format.span_x(c), y / format.span_y(c));
    return format.depth == 8 ? value : narrow(value, picture.encoding, c);
  };
  if (format.family == Family::gray) return {{sample(0), 128, 128}};
  return {{sample(0), sample(1), sample(2)}, format.has_alpha() ? sample(3) : 255};
}

Pixel deep_pixel_at(const Picture& picture, int x, int y) {
  const Format& format = picture.format();
  const auto sample = [&](int c) {
    return std::min(picture.components[c](x / format.span_x(c), y / format.span_y(c)), format.max_sample());
  };
  if (format.family == Family::gray) return {{sample(0), 0, 0}, format.max_sample()};
  return {{sample(0), sample(1), sample(2)}, format.has_alpha() ? sample(3) : format.max_sample()};
}

Picture paint(const Encoding& encoding, int width, int height,
              const std::function<Pixel(int, int)>& pixel_at) {
  Picture picture = gather(encoding, width, height, pixel_at);
  for (int c = 0; c < picture.format().components() && picture.format().depth > 8; ++c) {
    std::array<int, 256> wide{};
    for (int sample = 0; sample < 256; ++sample) wide[sample] = widen(sample, encoding, c);
    for (int& sample : picture.components[c].values) sample = wide.at(sample);
  }
  return storable(std::move(picture));
}

Picture paint_deep(const Encoding& encoding, int width, int height,
                   const std::function<Pixel(int, int)>& pixel_at) {
  return storable(gather(encoding, width, height, pixel_at));
}

Pixel deep_pixel_of(unsigned argb, const Encoding& encoding) {
  const Color color = ColorConversion("RGB", encoding)(rgb_of(argb));
  return {{widen(color[0], encoding, 0), widen(color[1], encoding, 1), widen(color[2], encoding, 2)},
          widen(static_cast<int>(argb >> 24), encoding, 3)};
}

Picture convert(const Picture& picture, const Encoding& to) {
  if (picture.encoding == to) return storable(picture);
  if (picture.format().depth > 8) {
    const DeepConversion recolor(picture.encoding, to);
    return paint_deep(to, picture.width, picture.height, [&](int x, int y) {
      const Pixel pixel = deep_pixel_at(picture, x, y);
      return Pixel{recolor(pixel.color), recolor.alpha(pixel.alpha)};
    });
  }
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
  Picture picture = paint(to, levels.width, levels.height, [&](int x, int y) {
    return Pixel{color_of(levels(x, y), to),
                 alpha_source != nullptr ? pixel_at(*alpha_source, x, y).alpha : 255};
  });
  if (alpha_source != nullptr && alpha_source->format().has_alpha() && to.format->has_alpha() &&
      to.format->depth > 8)
    picture.components[3] = convert(*alpha_source, to).components[3];
  return picture;
}

}  // namespace reference
