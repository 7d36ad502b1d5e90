#include "reference/scale.hpp"

#include <cmath>
#include <numbers>

#include "reference/alpha.hpp"
#include "reference/convert.hpp"
#include "reference/fields.hpp"
#include "reference/generators.hpp"

namespace reference {
namespace {

/// Source samples with their weights, which sum to 1.
using Taps = std::vector<std::pair<int, double>>;

/// Along one axis: `length` pixels of the source from `start` go to `count` of the target from `first`.
struct Stretch {
  double start;
  double length;
  int first;
  int count;
};

/// How one component's samples lie among the pixels of an axis.
struct Lattice {
  double centre(double index) const { return span * index + (on_first ? 0.5 : span / 2.0); }

  int span;
  bool on_first;
};

std::array<Stretch, 2> stretches(Size source, const Format& to, const ScaleSettings& settings) {
  const std::array from = {source.width, source.height};
  const std::array into = {settings.size.width, settings.size.height};
  std::array<Stretch, 2> axes{};
  for (int a = 0; a < 2; ++a) {
    Stretch& axis = axes[a] = {0, 1.0 * from[a], 0, into[a]};
    const double own = 1.0 * from[a] * into[1 - a];
    const double other = 1.0 * from[1 - a] * into[a];
    if (settings.fit == Fit::crop && own > other) {
      axis.length = from[a] * other / own;
      axis.start = (from[a] - axis.length) / 2;
    } else if (settings.fit == Fit::pad && own < other) {
      const int unit = to.chroma_width;
      axis.count = std::min(
          std::max(divide_rounded(int64_t{from[a]} * into[1 - a], int64_t{from[1 - a]} * unit), 1) * unit,
          into[a]);
      axis.first = (into[a] - axis.count) / 2 / unit * unit;
    }
  }
  return axes;
}

double sinc(double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); }

/// Of a sample that is `offset` samples from a target's centre, where the target's samples are `ratio` apart.
double weight_of(double offset, double ratio, const ScaleSettings& settings) {
  if (settings.method == ScaleMethod::area)
    return std::max(std::min(offset + 0.5, ratio / 2) - std::max(offset - 0.5, -ratio / 2), 0.0);
  const double d = std::abs(offset) / (settings.antialias ? std::max(ratio, 1.0) : 1);
  if (settings.method == ScaleMethod::lanczos) return d < 3 ? sinc(d) * sinc(d / 3) : 0;
  if (settings.method == ScaleMethod::bilinear) return std::max(1 - d, 0.0);
  return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : d < 2 ? ((2.5 - 0.5 * d) * d - 4) * d + 2 : 0;
}

Taps taps_of(double index, const Stretch& axis, Lattice from, Lattice to, int samples,
             const ScaleSettings& settings) {
  const double place = (axis.start * axis.count + to.centre(index) * axis.length) / axis.count;
  const double at = std::clamp((place - from.centre(0)) / from.span, -0.75, samples - 0.25);
  const double ratio = axis.length * to.span / (axis.count * from.span);
  Taps taps;
  double total = 0;
  const int reach = static_cast<int>(3 * ratio) + 5;
  for (int i = std::max(static_cast<int>(at) - reach, 0); i < std::min(static_cast<int>(at) + reach, samples);
       ++i) {
    const double weight = settings.method == ScaleMethod::nearest ? 0 : weight_of(i - at, ratio, settings);
    if (weight != 0) total += taps.emplace_back(i, weight).second;
  }
  if (taps.empty()) return {{std::clamp(static_cast<int>(std::floor(at + 0.5 + 1e-9)), 0, samples - 1), 1}};
  for (auto& tap : taps) tap.second /= total;
  return taps;
}

/// With `fields` of 2, the rows of each parity are a picture of their own.
std::vector<Taps> axis_taps(const Stretch& axis, Lattice from, Lattice to, int pixels, int fields,
                            const ScaleSettings& settings) {
  const int samples = divide_up(pixels, from.span);
  fields = std::min(fields, samples);
  std::vector<Taps> all;
  for (int i = 0; i < divide_up(axis.count, to.span); ++i) {
    const int field = (axis.first / to.span + i) % fields;
    const int own_pixels = divide_up(pixels - field, fields);
    const Stretch own = fields == 1
                            ? axis
                            : Stretch{axis.start * own_pixels / pixels, axis.length * own_pixels / pixels, 0,
                                      std::max(divide_up(axis.count - field, fields), 1)};
    all.push_back(
        taps_of(1.0 * (i - field) / fields, own, from, to, divide_up(samples - field, fields), settings));
    for (auto& tap : all.back()) tap.first = tap.first * fields + field;
  }
  return all;
}

/// Whole weights that sum to 2^bits: the differences of the rounded running totals.
std::vector<Taps> quantized(std::vector<Taps> all, int bits) {
  for (Taps& taps : all) {
    double total = 0;
    double before = 0;
    for (auto& tap : taps) {
      total += tap.second;
      tap.second = std::round(std::ldexp(total, bits)) - before;
      before += tap.second;
    }
  }
  return all;
}

using Values = std::vector<std::vector<double>>;

template <typename Sample>
double weighted_sum(const Taps& taps, Sample sample) {
  double sum = 0;
  for (const auto& [index, weight] : taps) sum += weight * sample(index);
  return sum;
}

double shifted(double value, int bits) { return std::floor(std::ldexp(value, -bits) + 0.5); }

/// `keep` has its say on each sum down.
template <typename Sample, typename Keep = std::identity>
Values sums_of(int width, Sample sample, const std::vector<Taps>& columns, const std::vector<Taps>& rows,
               Keep keep = {}) {
  Values result;
  for (const Taps& row : rows) {
    std::vector<double> down(width);
    for (int x = 0; x < width; ++x) down[x] = keep(weighted_sum(row, [&](int y) { return sample(x, y); }));
    std::vector<double>& line = result.emplace_back();
    for (const Taps& column : columns) line.push_back(weighted_sum(column, [&](int x) { return down[x]; }));
  }
  return result;
}

/// As many as let the heaviest weight stay below 32000.
int bits_down(const std::vector<Taps>& rows) {
  int bits = 22;
  for (const Taps& taps : rows) {
    for (const auto& tap : taps) bits = std::min(bits, std::ilogb(32000 / std::max(tap.second, 1e-9)));
  }
  return bits;
}

int bits_across(const std::vector<Taps>& columns) {
  return std::ranges::any_of(columns,
                             [](const Taps& taps) { return taps.back().first - taps.front().first >= 96; })
             ? 24
             : 14;
}

/// Sums down go to a scale of 16 bits: rounded down from 8-bit samples, and from deep ones to nearest, in two
/// steps.
Values resample_in_integers(const Plane& plane, const Format& format, const std::vector<Taps>& columns,
                            const std::vector<Taps>& rows, int fraction) {
  const int down_bits = bits_down(rows);
  const int across_bits = bits_across(columns);
  const std::vector<Taps> whole_columns = quantized(columns, across_bits);
  const int spare = 16 - format.depth;
  Values result;
  for (const Taps& row : quantized(rows, down_bits)) {
    std::vector<double> down(plane.width);
    for (int x = 0; x < plane.width; ++x) {
      const double sum =
          weighted_sum(row, [&](int y) { return (plane(x, y) & format.max_sample()) << format.shift; });
      down[x] = format.depth == 8 ? std::floor(std::ldexp(sum, 8 - down_bits))
                                  : shifted(shifted(sum, 8), down_bits - 8 - spare + format.shift);
    }
    std::vector<double>& line = result.emplace_back();
    for (const Taps& column : whole_columns)
      line.push_back(std::ldexp(
          shifted(weighted_sum(column, [&](int x) { return down[x]; }), across_bits + spare - fraction),
          -fraction));
  }
  return result;
}

/// Redoes the samples of a component whose taps are not all opaque. In integers, sums have 4 bits after the
/// point.
void weigh(Values& values, bool exactly, const Picture& picture, int component,
           const std::vector<Taps>& columns, const std::vector<Taps>& rows, int fraction) {
  const Format& format = picture.format();
  const int most = format.max_sample();
  const Plane alphas = alphas_under(picture, component);
  const auto product = [&](int color, int alpha) {
    return exactly ? 1.0 * color * alpha : premultiplied(color, alpha, format);
  };
  const int down_bits = bits_down(rows);
  const int across_bits = bits_across(columns);
  const auto sums = [&](auto sample) {
    if (exactly) return sums_of(alphas.width, sample, columns, rows);
    Values all = sums_of(alphas.width, sample, quantized(columns, across_bits), quantized(rows, down_bits),
                         [&](double sum) { return std::floor(std::ldexp(sum, 4 - down_bits)); });
    for (auto& row : all)
      std::ranges::transform(row, row.begin(), [&](double sum) { return shifted(sum, across_bits); });
    return all;
  };
  const Values lacks = sums([&](int x, int y) { return product(most, most - alphas(x, y)); });
  const Values colors =
      sums([&](int x, int y) { return product(picture.components[component](x, y), alphas(x, y)); });
  const double white = product(most, most) * (exactly ? 1 : 16);
  const int black = component == 3 ? 0 : deep_pixel_of(0, picture.encoding).color[component];
  for (size_t y = 0; y < values.size(); ++y) {
    for (size_t x = 0; x < values[y].size(); ++x) {
      if (lacks[y][x] == 0) continue;
      const double cover = white - lacks[y][x];
      const double whole = component == 3 ? white : std::max(cover, 1e-9);
      const double sample =
          std::clamp(component == 3 ? cover : colors[y][x], 0.0, whole) * (most << fraction) / whole;
      values[y][x] =
          cover <= white / (2 * most) ? black : std::ldexp(exactly ? sample : shifted(sample, 0), -fraction);
    }
  }
}

/// The integers of a plane whose pixels hold their alpha. Colours are premultiplied with 8 bits after the
/// point, which each product down loses.
Values resample_premultiplied(const Picture& picture, int component, const std::vector<Taps>& columns,
                              const std::vector<Taps>& rows, int fraction) {
  const Plane& alphas = picture.components[3];
  const int down_bits = bits_down(rows);
  const int across_bits = bits_across(columns);
  const std::vector<Taps> whole_columns = quantized(columns, across_bits);
  const double full = 255 << 21;
  const int black = component == 3 ? 0 : deep_pixel_of(0, picture.encoding).color[component];
  Values result;
  for (const Taps& row : quantized(rows, down_bits)) {
    const auto cells_of = [&](int c) {
      std::vector<double> cells(alphas.width);
      for (int x = 0; x < alphas.width; ++x) {
        for (const auto& [y, weight] : row)
          cells[x] +=
              std::floor((((c == 3 ? 255 : picture.components[c](x, y)) * alphas(x, y) * 257 + 255) >> 8) *
                         weight / 256);
        cells[x] = std::floor(std::ldexp(cells[x], 8 - down_bits));
      }
      return cells;
    };
    const std::vector<double> colors = cells_of(component), covers = cells_of(3);
    std::vector<double>& line = result.emplace_back();
    for (const Taps& column : whole_columns) {
      const auto sum = [&](const std::vector<double>& cells) {
        return std::floor(
            std::ldexp(weighted_sum(column, [&](int x) { return cells[x]; }), 13 - across_bits));
      };
      const double cover = sum(covers), whole = component == 3 ? full : std::max(cover, 1.0);
      const double sample = shifted(std::clamp(sum(colors), 0.0, whole) * (255 << fraction) / whole, 0);
      line.push_back(cover < full / 510 ? black : std::ldexp(sample, -fraction));
    }
  }
  return result;
}

Picture scale_with(bool exactly, const Picture& picture, const Encoding& to, const ScaleSettings& settings) {
  if (picture.size() == settings.size) return convert(picture, to);
  const Format& format = picture.format();
  const std::array<Stretch, 2> axes = stretches(picture.size(), *to.format, settings);
  // Before a conversion, samples keep the rest of 16 bits after their point.
  const int fraction = picture.encoding == to ? 0 : 16 - format.depth;
  const auto span = [&](int c, int Format::*side) { return format.is_chroma(c) ? to.format->*side : 1; };

  const bool keeps_pixels_whole =
      format.depth == 8 && format.planes() == 1 &&
      (format.family == Family::rgb || (to.format->family != Family::gray && to.format->chroma_width == 1));

  std::vector<Values> planes;
  for (int c = 0; c < format.components(); ++c) {
    const auto columns =
        axis_taps(axes[0], {format.span_x(c), settings.from.on_left},
                  {span(c, &Format::chroma_width), settings.to.on_left}, picture.width, 1, settings);
    const auto rows = axis_taps(axes[1], {format.span_y(c), settings.from.on_top},
                                {span(c, &Format::chroma_height), settings.to.on_top}, picture.height,
                                settings.interlaced ? 2 : 1, settings);
    const Plane& plane = picture.components[c];
    const bool weighs =
        format.has_alpha() && settings.method != ScaleMethod::nearest && picture != opaque(picture);
    if (weighs && !exactly && keeps_pixels_whole) {
      planes.push_back(resample_premultiplied(picture, c, columns, rows, fraction));
      continue;
    }
    planes.push_back(exactly ? sums_of(plane.width, std::cref(plane), columns, rows)
                             : resample_in_integers(plane, format, columns, rows, fraction));
    if (weighs) weigh(planes.back(), exactly, picture, c, columns, rows, fraction);
  }

  const DeepConversion recolor(picture.encoding, to);
  const Pixel fill = deep_pixel_of(settings.fill_color, to);
  return paint_deep(to, settings.size.width, settings.size.height, [&](int x, int y) {
    x -= axes[0].first;
    y -= axes[1].first;
    if (x < 0 || x >= axes[0].count || y < 0 || y >= axes[1].count) return fill;
    std::array<double, 4> real = {0, 0, 0, 1.0 * format.max_sample()};
    for (int c = 0; c < format.components(); ++c)
      real[c] = std::clamp<double>(
          planes[c][y / span(c, &Format::chroma_height)][x / span(c, &Format::chroma_width)], 0,
          format.max_sample());
    const auto whole = [](double value, int bits = 0) {
      return static_cast<int>(std::lround(std::ldexp(value, bits)));
    };
    const int alpha = recolor.alpha(whole(real[3], fraction), fraction);
    if (!exactly)
      return Pixel{
          recolor({whole(real[0], fraction), whole(real[1], fraction), whole(real[2], fraction)}, fraction),
          alpha};
    const auto color = convert_deep_exactly({real[0], real[1], real[2]}, picture.encoding, to);
    return Pixel{{whole(color[0]), whole(color[1]), whole(color[2])}, alpha};
  });
}

/// Where a conversion would pair the rows of two fields, or they need an extra one, it goes through 4:2:2.
Picture scale_any(bool exactly, const Picture& picture, const Encoding& to, ScaleSettings settings) {
  settings.interlaced = settings.interlaced && std::min(picture.height, settings.size.height) > 1;
  const auto plainly = [&](const Picture& part, const Encoding& as) {
    return scale_with(exactly, part, as, settings);
  };
  if (settings.interlaced && picture.size() == settings.size) return by_fields(picture, to, convert);
  const Encoding& from = picture.encoding;
  const bool recolors =
      from.format->family != Family::yuv || from.range != to.range || from.matrix != to.matrix;
  const bool widens =
      settings.interlaced && to.format->chroma_height > 1 && (recolors || settings.size.height % 4 == 2);
  return widens ? with_fields_together(picture, to, plainly) : plainly(picture, to);
}

}  // namespace

Picture scale(const Picture& picture, const Encoding& to, const ScaleSettings& settings) {
  return scale_any(false, picture, to, settings);
}

Picture scale_exactly(const Picture& picture, const Encoding& to, const ScaleSettings& settings) {
  return scale_any(true, picture, to, settings);
}

}  // namespace reference
