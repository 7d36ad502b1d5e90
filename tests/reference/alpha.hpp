// Weighting colours by alpha, in the filters' integers.
#pragma once

#include "reference/picture.hpp"

namespace reference {

/// For each sample of a component, the mean alpha of its pixels, rounded up. The last pixels repeat.
inline Plane alphas_under(const Picture& picture, int component) {
  const int across = picture.format().span_x(component), down = picture.format().span_y(component);
  const Plane& own = picture.components[component];
  return Plane::of(own.width, own.height, [&](int x, int y) {
    int sum = 0;
    for (int i = 0; i < across * down; ++i)
      sum += picture.components[3].clamped(x * across + i % across, y * down + i / across);
    return divide_up(sum, across * down);
  });
}

/// With each colour times its alpha, which is what tolerances apply to.
inline Picture times_alpha(Picture picture) {
  for (int c = 0; c < (picture.format().has_alpha() ? 3 : 0); ++c) {
    std::vector<int>& values = picture.components[c].values;
    std::ranges::transform(values, alphas_under(picture, c).values, values.begin(),
                           [&](int color, int alpha) {
                             return divide_rounded(int64_t{color} * alpha, picture.format().max_sample());
                           });
  }
  return picture;
}

inline int premultiplied(int color, int alpha, const Format& format) {
  return format.depth == 8 ? color * alpha : divide_rounded(int64_t{color} * alpha, format.max_sample());
}

/// From sums of premultiplied colour and of alpha, whose weights add up to `total`.
inline int unweighted(int64_t colors, int64_t alphas, int64_t total, const Format& format) {
  if (format.depth == 8) return divide_rounded(colors, std::max<int64_t>(alphas, 1));
  return divide_rounded(int64_t{divide_rounded(colors, total)} * format.max_sample(),
                        std::max(divide_rounded(alphas, total), 1));
}

}  // namespace reference
