#include "reference/binarize.hpp"

#include "reference/convert.hpp"

namespace reference {
namespace {

__extension__ using Wide = unsigned __int128;

/// A fraction as a whole part and a proper rest, so that comparing two of them stays within 128 bits.
struct Fraction {
  Wide whole = 0;
  Wide rest = 0;
  Wide denominator = 1;

  bool operator>(const Fraction& other) const {
    return whole != other.whole ? whole > other.whole : rest * other.denominator > other.rest * denominator;
  }
};

/// For each x, the sum of the `2 * radius + 1` values around it in its row, with the edge repeated.
/// The result is transposed, so that a second call sums the columns and restores the shape.
Plane sum_rows_and_transpose(const Plane& plane, int radius) {
  Plane sums(plane.height, plane.width);
  for (int y = 0; y < plane.height; ++y) {
    int sum = 0;
    for (int x = -radius; x <= radius; ++x) sum += plane.clamped(x, y);
    for (int x = 0; x < plane.width; ++x) {
      sums(y, x) = sum;
      sum += plane.clamped(x + radius + 1, y) - plane.clamped(x - radius, y);
    }
  }
  return sums;
}

Plane adaptive_thresholds(const Plane& levels, const BinarizeSettings& settings) {
  const int radius = settings.block_size / 2;
  const int64_t side = 2 * radius + 1;
  Plane thresholds = sum_rows_and_transpose(sum_rows_and_transpose(levels, radius), radius);
  for (int& sum : thresholds.values) sum = divide_rounded(sum, side * side) - settings.offset;
  return thresholds;
}

}  // namespace

int otsu_threshold(const Bins& bins) {
  Wide count = 0;
  Wide sum = 0;
  for (int level = 0; level < 256; ++level) {
    count += bins.at(level);
    sum += Wide{bins.at(level)} * level;
  }
  int threshold = 0;
  Fraction best;
  Wide dark_count = 0;
  Wide dark_sum = 0;
  for (int level = 0; level < 256; ++level) {
    dark_count += bins.at(level);
    dark_sum += Wide{bins.at(level)} * level;
    if (dark_count == 0 || dark_count == count) continue;
    // The variance between the two classes, times count squared.
    const Wide gap = sum * dark_count - dark_sum * count;
    const Wide sizes = dark_count * (count - dark_count);
    const Fraction score{gap * gap / sizes, gap * gap % sizes, sizes};
    if (score > best) {
      best = score;
      threshold = level;
    }
  }
  return threshold;
}

int triangle_threshold(const Bins& bins) {
  int first = 0;
  int last = 0;
  int peak = 0;
  for (int level = 0; level < 256; ++level) {
    if (bins.at(level) == 0) continue;
    if (bins.at(first) == 0) first = level;
    last = level;
    if (bins.at(level) > bins.at(peak)) peak = level;
  }
  first = std::max(first - 1, 0);
  last = std::min(last + 1, 255);

  // A line runs from the end of the longer tail to the top of the peak. Find the bin furthest below it.
  const bool dark_tail = peak - first >= last - peak;
  const auto mirrored = [&](int level) { return dark_tail ? level : 255 - level; };
  const int foot = mirrored(dark_tail ? first : last);
  const int top = mirrored(peak);
  int furthest = foot;
  int64_t best = 0;
  for (int i = foot + 1; i <= top; ++i) {
    const int64_t distance = int64_t{bins.at(peak)} * i - int64_t{top - foot} * bins.at(mirrored(i));
    if (distance > best) {
      best = distance;
      furthest = i;
    }
  }
  return mirrored(furthest - 1);
}

int binarize_threshold(const Picture& picture, const BinarizeSettings& settings) {
  if (settings.method != Method::otsu && settings.method != Method::triangle) return settings.threshold;
  const Plane levels = gray_levels(picture, settings.weights);
  Bins bins{};
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      if (!settings.skip_transparent || pixel_at(picture, x, y).alpha != 0) ++bins.at(levels(x, y));
    }
  }
  return settings.method == Method::otsu ? otsu_threshold(bins) : triangle_threshold(bins);
}

Picture binarize(const Picture& picture, const Encoding& to, const BinarizeSettings& settings) {
  const Plane levels = gray_levels(picture, settings.weights);
  const Plane thresholds = settings.method == Method::adaptive
                               ? adaptive_thresholds(levels, settings)
                               : Plane(picture.width, picture.height, binarize_threshold(picture, settings));
  const Plane result = Plane::of(picture.width, picture.height, [&](int x, int y) {
    return (levels(x, y) > thresholds(x, y)) != settings.invert ? 255 : 0;
  });
  return from_levels(result, to, &picture);
}

}  // namespace reference
