#include "reference/levels.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "reference/convert.hpp"

namespace reference {
namespace {

constexpr int64_t kOne = 1 << 30;

std::pair<int, int> own_ends(const Encoding& encoding) {
  return {widen(sample_of(0, encoding.range), encoding, 0),
          widen(sample_of(255, encoding.range), encoding, 0)};
}

int reflected(int index, int size) {
  const int period = std::max(2 * size - 2, 1);
  return std::min(index % period, period - index % period);
}

std::array<int, 256> tile_curve(const Plane& levels, const Rectangle& tile, double clip_limit, bool is_fine) {
  std::array<int, 256> bins{};
  for (int y = tile.y; y < tile.y + tile.height; ++y) {
    for (int x = tile.x; x < tile.x + tile.width; ++x)
      ++bins.at(levels(reflected(x, levels.width), reflected(y, levels.height)));
  }
  const int area = tile.width * tile.height;
  const int limit = clip_limit > 0 ? std::max(static_cast<int>(clip_limit * area / 256), 1) : area;
  int excess = 0;
  for (int& count : bins) {
    excess += std::max(count - limit, 0);
    count = std::min(count, limit);
  }
  for (int& count : bins) count += excess / 256;
  const int rest = excess % 256;
  for (int i = 0; i < rest; ++i) ++bins.at(size_t{256} / rest * i);
  std::partial_sum(bins.begin(), bins.end(), bins.begin());
  for (int& count : bins)
    count = is_fine ? divide_rounded(int64_t{65535} * count, area)
                    : static_cast<int>(std::nearbyint(255.0 * count / area));
  return bins;
}

using Curve = std::array<int, 256>;

/// From 0 to `top`. A flat frame stays.
Curve equalizing_curve(const Plane& levels, int top) {
  std::array<int64_t, 256> at_most{};
  for (const int level : levels.values) ++at_most.at(level);
  std::partial_sum(at_most.begin(), at_most.end(), at_most.begin());
  const int64_t darkest = at_most.at(std::ranges::min(levels.values)), others = at_most.back() - darkest;
  Curve curve{};
  for (int level = 0; level < 256; ++level)
    curve[level] = others == 0 ? level * top / 255
                               : divide_rounded(std::max<int64_t>(at_most[level] - darkest, 0) * top, others);
  return curve;
}

/// A curve between its levels, at a luma of 16 bits.
int interpolated(const Curve& curve, int luma) {
  const int place = luma - luma / 256, low = curve.at(place / 256);
  return low + divide_rounded(int64_t{curve[std::min(place / 256 + 1, 255)] - low} * (place % 256), 256);
}

/// With `fine`, that is what goes through the curves of `levels`, and 16 bits come out.
Plane in_tiles(const Plane& levels, const Plane* fine, double clip_limit, int tiles) {
  const bool divides = levels.width % tiles == 0 && levels.height % tiles == 0;
  const Size tile{levels.width / tiles + (divides ? 0 : 1), levels.height / tiles + (divides ? 0 : 1)};
  std::vector<Curve> curves(static_cast<size_t>(tiles) * tiles);
  for (int i = 0; i < tiles * tiles; ++i)
    curves[i] = tile_curve(levels, {i % tiles * tile.width, i / tiles * tile.height, tile.width, tile.height},
                           clip_limit, fine != nullptr);

  // In 2048ths of a tile, from the centre of the one before the first.
  const auto position = [](int index, int length) {
    return (index * divide_rounded(1 << 25, length) + (1 << 24)) >> 14;
  };
  const auto between = [](int place, const auto& value_at) {
    return value_at(place / 2048 - 1) * (2048 - place % 2048) + value_at(place / 2048) * (place % 2048);
  };
  return Plane::of(levels.width, levels.height, [&](int x, int y) {
    const int sum = between(position(y, tile.height), [&](int row) {
      const int across = between(position(x, tile.width), [&](int column) {
        const Curve& curve = curves[std::clamp(row, 0, tiles - 1) * tiles + std::clamp(column, 0, tiles - 1)];
        return fine != nullptr ? interpolated(curve, (*fine)(x, y)) : curve.at(levels(x, y));
      });
      return fine != nullptr ? divide_rounded(across, 2048) : across;
    });
    return divide_rounded(sum, fine != nullptr ? 2048 : 1 << 22);
  });
}

/// As `in_tiles`, by either method.
Plane equalized(const Plane& levels, const Plane* fine, const LevelsSettings& settings) {
  if (settings.method == LevelsMethod::clahe)
    return in_tiles(levels, fine, settings.clip_limit, settings.tiles);
  const Curve curve = equalizing_curve(levels, fine != nullptr ? 65535 : 255);
  return Plane::of(levels.width, levels.height, [&](int x, int y) {
    return fine != nullptr ? interpolated(curve, (*fine)(x, y)) : curve.at(levels(x, y));
  });
}

}  // namespace

std::pair<int, int> ends_of(const Picture& picture, const LevelsSettings& settings) {
  const auto own = own_ends(picture.encoding);
  if (settings.method == LevelsMethod::manual)
    return {settings.black < 0 ? own.first : settings.black,
            settings.white < 0 ? own.second : settings.white};
  if (settings.method != LevelsMethod::stretch && picture.format().depth == 8) return own;
  std::vector<int> sorted =
      Plane::of(picture.width, picture.height, [&](int x, int y) {
        const Color color = deep_pixel_at(picture, x, y).color;
        return picture.format().family == Family::rgb
                   ? (9798 * color[0] + 19235 * color[1] + 3735 * color[2] + 16384) >> 15
                   : color[0];
      }).values;
  if (picture.format().family == Family::gray && picture.format().depth > 8) std::erase(sorted, 0);
  if (sorted.empty()) return own;
  std::ranges::sort(sorted);
  const size_t clipped = sorted.size() * std::llround(settings.clip * 1e6) / 100000000;
  const std::pair found(sorted[clipped], sorted[sorted.size() - 1 - clipped]);
  return found.first < found.second ? found : own;
}

int64_t apply_gamma(int64_t fraction, double gamma) {
  const int64_t exponent = std::llround(std::ldexp(1 / gamma, 24));
  if (fraction == 0 || exponent == 1 << 24) return fraction;
  // The logarithm, bit by bit to 26 places.
  int64_t halvings = 31 - static_cast<int>(std::bit_width(static_cast<uint64_t>(fraction)));
  int64_t mantissa = fraction << halvings;
  for (int place = 0; place < 26; ++place) {
    mantissa = mantissa * mantissa / kOne;
    const int carry = mantissa >= 2 * kOne ? 1 : 0;
    halvings = 2 * halvings - carry;
    mantissa >>= carry;
  }
  halvings = halvings * exponent >> 24;
  // Ten terms of the exponential series, for the part that is no whole halving.
  const int64_t decay = halvings % (1 << 26) * std::llround(std::log(2) * kOne) >> 26;
  int64_t series = kOne;
  for (int term = 10; term > 0; --term) series = kOne - decay * series / kOne / term;
  return series >> std::min<int64_t>(halvings >> 26, 31);
}

Plane equalize(const Plane& levels) { return equalized(levels, nullptr, {LevelsMethod::equalize}); }

Plane clahe(const Plane& levels, double clip_limit, int tiles) {
  return in_tiles(levels, nullptr, clip_limit, tiles);
}

Picture levels(const Picture& picture, const Encoding& to, const LevelsSettings& settings) {
  const Format& format = picture.format();
  const bool equalizes = settings.method >= LevelsMethod::equalize;
  const int curved = format.family == Family::rgb ? 3 : 1;
  const int fraction = 30 - format.depth;
  const std::pair<int, int> own = own_ends(picture.encoding);
  const int64_t low = int64_t{own.first} << fraction;
  const int64_t span = int64_t{own.second - own.first} << fraction;

  const auto [black, white] = ends_of(picture, settings);
  std::vector<int> curve(format.max_sample() + 1);
  for (int sample = 0; sample <= format.max_sample(); ++sample) {
    const int64_t along =
        black == white ? (sample > black ? kOne : 0) : (sample - black) * kOne / (white - black);
    const int64_t level = apply_gamma(std::clamp<int64_t>(along, 0, kOne), equalizes ? 1 : settings.gamma);
    curve[sample] =
        equalizes && format.depth == 8 ? sample << fraction : static_cast<int>(low + level * span / kOne);
  }
  const auto stretched = [&](int x, int y) {
    Color color = deep_pixel_at(picture, x, y).color;
    for (int c = 0; c < 3; ++c) color[c] = c < curved ? curve[color[c]] : color[c] << fraction;
    return color;
  };

  Plane before;
  Plane after;
  if (equalizes) {
    const auto gray_of = [&](const char* name) {
      const DeepConversion to_gray(picture.encoding, Encoding(name));
      return Plane::of(picture.width, picture.height,
                       [&](int x, int y) { return to_gray(stretched(x, y), fraction)[0]; });
    };
    before = format.depth == 8 ? luma(picture) : gray_of("GRAY16_LE");
    after = format.depth == 8 ? equalized(before, nullptr, settings)
                              : equalized(gray_of("GRAY8"), &before, settings);
  }

  const int64_t step = span / (format.depth == 8 ? 255 : 65535);
  const DeepConversion recolor(picture.encoding, to);
  return paint_deep(to, picture.width, picture.height, [&](int x, int y) {
    Color color = stretched(x, y);
    for (int c = 0; c < curved && equalizes; ++c) {
      const int64_t level =
          curved == 3 ? color[c] + (after(x, y) - before(x, y)) * step : low + after(x, y) * step;
      color[c] = static_cast<int>(std::clamp<int64_t>(level, 0, int64_t{format.max_sample()} << fraction));
    }
    return Pixel{recolor(color, fraction), recolor.alpha(deep_pixel_at(picture, x, y).alpha)};
  });
}

}  // namespace reference
