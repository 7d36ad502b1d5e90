#include "filters/scale/tables.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gpufilters {
namespace {

/// With more, weights of ACROSS_BITS would be too coarse.
constexpr int kMostTileTaps = 96;
constexpr int kFineAcrossBits = 24;
/// So that a tie which floating point just missed still goes up.
constexpr double kTieSlack = 1e-9;

/// One side's samples along an axis: sample `i` has its centre `span * i + site` pixels from the picture's
/// edge.
struct Sites {
  Sites(int shift, bool on_first_pixel) : span(1 << shift), site(on_first_pixel ? 0.5 : 0.5 * span) {}

  int span;
  double site;
};

/// `length` of the source's pixels from `start` become `pixels` of the target's.
struct Axis {
  Sites from;
  Sites to;
  int source_samples;
  double start;
  double length;
  int pixels;
  double ratio = to.span * length / (pixels * from.span);  ///< Source samples to each of the target's.
};

/// The source samples of one target sample: `count` of them, whose weights start at `begin` in their axis.
struct Taps {
  [[nodiscard]] int last() const { return first + (count - 1) * spacing; }

  int first;
  int spacing;
  int begin;
  int count;
};

/// For each target sample along an axis, weights that sum to 1. They share one array, since a stream may
/// bring a new size with every frame.
struct AxisTaps {
  explicit AxisTaps(int samples) {
    each.reserve(samples);
    weights.reserve(std::size_t{8} * samples);
  }

  /// Leaves out the weights of 0 at either end.
  template <typename Weight>
  static void trim(Taps& taps, const std::vector<Weight>& all) {
    while (taps.count > 0 && all[taps.begin + taps.count - 1] == 0) --taps.count;
    for (; taps.count > 0 && all[taps.begin] == 0; ++taps.begin, --taps.count) taps.first += taps.spacing;
  }

  /// Running totals are rounded, so errors do not add up.
  std::vector<int> in_fixed_point(int bits) {
    std::vector<int> fixed(weights.size());
    const double one = std::ldexp(1, bits);
    for (Taps& taps : each) {
      double total = 0;
      for (int i = taps.begin, before = 0; i < taps.begin + taps.count; before += fixed[i++]) {
        total += weights[i];
        fixed[i] = static_cast<int>(total * one + std::copysign(0.5, total)) - before;
      }
      trim(taps, fixed);
    }
    return fixed;
  }

  std::vector<Taps> each;
  std::vector<double> weights;
};

double reach_of(ScaleMethod method) {
  return method == ScaleMethod::Lanczos ? 3 : method == ScaleMethod::Bicubic ? 2 : 1;
}

double weight_at(ScaleMethod method, double distance) {
  const double d = std::abs(distance);
  if (d >= reach_of(method)) return 0;
  if (method == ScaleMethod::Bilinear) return 1 - d;
  if (method == ScaleMethod::Bicubic)
    return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((2.5 - 0.5 * d) * d - 4) * d + 2;
  const double angle = std::numbers::pi * d;
  return d == 0 ? 1 : 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle);
}

/// As std::ceil, which is a call on the processors that distributions build for.
int whole_above(double value) {
  const int whole = static_cast<int>(value);
  return whole + (whole < value ? 1 : 0);
}

Taps& add_taps(AxisTaps& all, const Axis& axis, double index, const PlaneScaling& scaling) {
  const double centre =
      (axis.start * axis.pixels + (axis.to.span * index + axis.to.site) * axis.length) / axis.pixels;
  const int last = axis.source_samples - 1;
  // Chroma can lie so far out that no tap would be left.
  const double at =
      std::clamp((centre - axis.from.site) * (axis.from.span == 1 ? 1 : 0.5), -0.75, last + 0.75);
  const double ratio = axis.ratio;
  const bool is_area = scaling.method == ScaleMethod::Area;
  const double width = scaling.antialias ? std::max(ratio, 1.0) : 1;
  const double reach = is_area ? ratio / 2 + 0.5 : reach_of(scaling.method) * width;
  std::vector<double>& weights = all.weights;
  Taps taps{std::max(whole_above(at - reach), 0), 1, static_cast<int>(weights.size()), 0};
  double total = 0;
  for (int i = taps.first; i <= last && i <= at + reach && scaling.method != ScaleMethod::Nearest;
       ++i, ++taps.count) {
    total += weights.emplace_back(
        is_area ? std::max(std::min(at + ratio / 2, i + 0.5) - std::max(at - ratio / 2, i - 0.5), 0.0)
                : weight_at(scaling.method, (i - at) / width));
  }
  if (total > 0) {
    for (int i = 0; i < taps.count; ++i) weights[taps.begin + i] /= total;
    AxisTaps::trim(taps, weights);  // Taps of no weight must not decide how fine the weights are.
  } else {
    weights.resize(taps.begin);
    weights.push_back(1);
    taps.first = std::clamp(static_cast<int>(std::floor(at + 0.5 + kTieSlack)), 0, last);
    taps.count = 1;
  }
  return all.each.emplace_back(taps);
}

AxisTaps column_taps(const PlaneScaling& scaling) {
  const auto sites = [&](const FrameInfo& frame) {
    return Sites(scaling.is_chroma ? frame.format->chroma_shift_x : 0, frame.color.chroma_on_left);
  };
  const Fitting& fitting = scaling.fitting;
  const Sites from = sites(scaling.input);
  const Axis axis{
      from,           sites(scaling.output), divide_up(scaling.input.width, from.span), fitting.corner.x,
      fitting.size.x, fitting.picture.width};
  const int width = divide_up(axis.pixels, axis.to.span);
  AxisTaps columns(width);
  for (int x = 0; x < width; ++x) add_taps(columns, axis, x, scaling);
  return columns;
}

/// Each field is a picture of its own.
AxisTaps row_taps(const PlaneScaling& scaling) {
  const auto sites = [&](const FrameInfo& frame) {
    return Sites(scaling.is_chroma ? frame.format->chroma_shift_y : 0, frame.color.chroma_on_top);
  };
  const Sites from = sites(scaling.input);
  const Sites to = sites(scaling.output);
  const Fitting& fitting = scaling.fitting;
  const int source_rows = divide_up(scaling.input.height, from.span);
  const int fields = scaling.by_fields && source_rows > 1 ? 2 : 1;
  const int height = divide_up(fitting.picture.height, to.span);
  AxisTaps rows(height);
  const auto axis_of = [&](int field) -> Axis {
    const int field_height = divide_up(scaling.input.height - field, fields);
    const auto in_field = [&](double length) { return length * field_height / scaling.input.height; };
    return {from,
            to,
            divide_up(source_rows - field, fields),
            in_field(fitting.corner.y),
            in_field(fitting.size.y),
            std::max(divide_up(fitting.picture.height - field, fields), 1)};
  };
  const std::array axes = {axis_of(0), axis_of(fields - 1)};
  for (int y = 0, field = fitting.picture.y / to.span % fields; y < height; ++y, field = fields - 1 - field) {
    // Below an odd bar, a field's rows lie half way between their usual places.
    Taps& taps = add_taps(rows, axes[field], (y - field) * (fields == 1 ? 1 : 0.5), scaling);
    taps.first = taps.first * fields + field;
    taps.spacing = fields;
  }
  return rows;
}

/// Where the next table starts. A kernel may read whole spans of the one before.
int start_table(std::vector<int>& tables) {
  tables.resize(round_up(static_cast<int>(tables.size()), kernel::CPU_SPAN));
  return static_cast<int>(tables.size());
}

/// As many as let each weight fit in a signed half, and a sum of bytes in an int.
int down_bits(const AxisTaps& rows) {
  const double heaviest = std::ranges::max(rows.weights);
  int bits = 22;
  while (std::ldexp(heaviest, bits) > 32000) --bits;
  return bits;
}

int add_row_tables(const PlaneScaling& scaling, kernel::ScaledPlane& plane, std::vector<int>& tables) {
  constexpr int kBlock = kernel::SCALE_ROWS;
  AxisTaps rows = row_taps(scaling);
  const int bits = down_bits(rows);
  const Coding& coding = scaling.input.format->coding;
  plane.height = static_cast<int>(rows.each.size());
  plane.down_shift = bits - 8 - (coding.bits > 8 && !coding.is_high ? 16 - coding.bits : 0);

  plane.last_row =
      divide_up(scaling.input.height, scaling.is_chroma ? 1 << scaling.input.format->chroma_shift_y : 1) - 1;

  const std::vector<int> fixed = rows.in_fixed_point(bits);
  const int blocks = divide_up(plane.height, kBlock);
  plane.first_rows = start_table(tables);
  for (int block = 0; block < blocks; ++block) {
    const auto own = std::span(rows.each).subspan(std::size_t{kBlock} * block,
                                                  std::min(kBlock, plane.height - kBlock * block));
    tables.push_back(std::ranges::min(own, {}, &Taps::first).first);
    plane.steps =
        std::max(plane.steps, (std::ranges::max(own, {}, &Taps::last).last() - tables.back()) / 2 + 1);
  }
  tables.push_back(0);  // Kernels read one ahead.

  // A step is two source rows, whose weights are the halves of a word.
  plane.step_weights = start_table(tables);
  tables.resize(tables.size() + std::size_t{kBlock} * blocks * plane.steps);
  for (int y = 0; y < plane.height; ++y) {
    const Taps& taps = rows.each[y];
    int* words = &tables[plane.step_weights + y / kBlock * plane.steps * kBlock + y % kBlock];
    for (int i = 0, row = taps.first - tables[plane.first_rows + y / kBlock]; i < taps.count;
         ++i, row += taps.spacing)
      words[row / 2 * kBlock] |= static_cast<int>((fixed[taps.begin + i] & 0xffffU) << 16 * (row % 2));
  }

  if (plane.channels < 4 || std::ranges::max(rows.each, {}, &Taps::count).count > 2) return 0;
  const int row_pairs = start_table(tables);
  for (const Taps& taps : rows.each) {
    const unsigned lower = taps.count > 1 ? fixed[taps.begin + 1] : 0;
    tables.insert(tables.end(), {taps.first, taps.last(),
                                 static_cast<int>((fixed[taps.begin] & 0xffffU) | lower << 16), 0});
  }
  return row_pairs;
}

/// The widest tiles whose taps all fit, made about equal and a round number.
int tile_width_for(std::span<const int> first_taps, const kernel::ScaledPlane& plane) {
  constexpr int kMostSamples = 2048;
  const int most_taps = kernel::SCALE_CELLS / plane.from.step;
  int widest = std::min(plane.width, kMostSamples / plane.channels);
  for (int x = 0; x + widest <= plane.width; ++x) {
    while (first_taps[x + widest - 1] + plane.taps - first_taps[x] > most_taps) --widest;
  }
  if (widest == plane.width) return widest;
  const int multiple = widest >= 256 ? 32 : widest >= 64 ? 8 : widest >= 16 ? 4 : 1;
  return round_up(divide_up(plane.width, divide_up(plane.width, widest / multiple * multiple)), multiple);
}

void add_column_tables(const PlaneScaling& scaling, kernel::ScaledPlane& plane, std::vector<int>& tables) {
  AxisTaps columns = column_taps(scaling);
  const bool is_fine = std::ranges::max(columns.each, {}, &Taps::count).count > kMostTileTaps;
  plane.width = static_cast<int>(columns.each.size());
  plane.across_bits = is_fine ? kFineAcrossBits : kernel::ACROSS_BITS;

  const std::vector<int> fixed = columns.in_fixed_point(plane.across_bits);
  std::vector<int> first_taps(plane.width);
  for (int x = plane.width - 1, first = kMaxFrameSide; x >= 0; --x) {
    first_taps[x] = first = std::min(first, columns.each[x].first);
    plane.taps = std::max(plane.taps, columns.each[x].last() - first + 1);
  }
  const int source_width =
      scaling.input.samples(scaling.is_chroma                ? 'U'
                            : scaling.input.format->is_rgb() ? 'R'
                                                             : 'Y')
          .width;
  for (int& first : first_taps) first = std::min(first, source_width - plane.taps);

  plane.first_taps = start_table(tables);
  tables.insert(tables.end(), first_taps.begin(), first_taps.end());
  plane.tap_weights = start_table(tables);
  constexpr int kGroup = kernel::TAP_GROUP;
  tables.resize(tables.size() + columns.each.size() * round_up(plane.taps, kGroup));
  for (int x = 0; x < plane.width; ++x) {
    const Taps& taps = columns.each[x];
    for (int i = 0, tap = taps.first - first_taps[x]; i < taps.count; ++i, ++tap)
      tables[plane.tap_weights + (tap / kGroup * plane.width + x) * kGroup + tap % kGroup] =
          fixed[taps.begin + i];
  }
  plane.tile_width = is_fine ? 0 : tile_width_for(first_taps, plane);
}

}  // namespace

int add_tables(const PlaneScaling& scaling, kernel::ScaledPlane& plane, std::vector<int>& tables) {
  const int row_pairs = add_row_tables(scaling, plane, tables);
  add_column_tables(scaling, plane, tables);
  return plane.taps <= 2 ? row_pairs : 0;
}

kernel::Picking add_nearest_tables(const PlaneScaling& scaling, std::vector<int>& tables) {
  const auto add = [&](const AxisTaps& all) {
    const int start = start_table(tables);
    std::ranges::transform(all.each, std::back_inserter(tables), &Taps::first);
    return start;
  };
  return {
      .columns = add(column_taps(scaling)), .rows = add(row_taps(scaling)), .kept_bits = 0, .forced_bits = 0};
}

}  // namespace gpufilters
