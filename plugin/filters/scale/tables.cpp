#include "filters/scale/tables.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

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
};

/// Neighbouring source samples, with weights that sum to 1.
struct Taps {
  int first = 0;
  int spacing = 1;
  std::vector<double> weights{1};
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

Taps taps_for(const Axis& axis, double index, const PlaneScaling& scaling) {
  const double centre =
      (axis.start * axis.pixels + (axis.to.span * index + axis.to.site) * axis.length) / axis.pixels;
  const int last = axis.source_samples - 1;
  // Chroma can lie so far out that no tap would be left.
  const double at = std::clamp((centre - axis.from.site) / axis.from.span, -0.75, last + 0.75);
  const Taps nearest{.first = std::clamp(static_cast<int>(std::floor(at + 0.5 + kTieSlack)), 0, last)};
  if (scaling.method == ScaleMethod::Nearest) return nearest;

  const double ratio = axis.to.span * axis.length / (axis.pixels * axis.from.span);
  const bool is_area = scaling.method == ScaleMethod::Area;
  const double width = scaling.antialias ? std::max(ratio, 1.0) : 1;
  const double reach = is_area ? ratio / 2 + 0.5 : reach_of(scaling.method) * width;
  Taps taps{.first = std::max(static_cast<int>(std::ceil(at - reach)), 0), .weights = {}};
  for (int i = taps.first; i <= last && i <= at + reach; ++i) {
    taps.weights.push_back(
        is_area ? std::max(std::min(at + ratio / 2, i + 0.5) - std::max(at - ratio / 2, i - 0.5), 0.0)
                : weight_at(scaling.method, (i - at) / width));
  }
  // Taps of no weight must not decide how fine the weights are.
  while (!taps.weights.empty() && taps.weights.back() == 0) taps.weights.pop_back();
  for (; !taps.weights.empty() && taps.weights.front() == 0; ++taps.first)
    taps.weights.erase(taps.weights.begin());
  const double total = std::accumulate(taps.weights.begin(), taps.weights.end(), 0.0);
  if (total <= 0) return nearest;
  for (double& weight : taps.weights) weight /= total;
  return taps;
}

/// The weights that are not 0, by source sample. Running totals are rounded, so errors do not add up.
std::map<int, int> in_fixed_point(const Taps& taps, int bits) {
  std::map<int, int> fixed;
  double total = 0;
  int before = 0;
  for (int i = 0; i < std::ssize(taps.weights); ++i) {
    total += taps.weights[i];
    const int so_far = static_cast<int>(std::lround(std::ldexp(total, bits)));
    if (so_far != before) fixed.emplace_hint(fixed.end(), taps.first + i * taps.spacing, so_far - before);
    before = so_far;
  }
  return fixed;
}

std::vector<Taps> column_taps(const PlaneScaling& scaling) {
  const auto sites = [&](const FrameInfo& frame) {
    return Sites(scaling.is_chroma ? frame.format->chroma_shift_x : 0, frame.color.chroma_on_left);
  };
  const Fitting& fitting = scaling.fitting;
  const Sites from = sites(scaling.input);
  const Axis axis{
      from,           sites(scaling.output), divide_up(scaling.input.width, from.span), fitting.corner.x,
      fitting.size.x, fitting.picture.width};
  std::vector<Taps> columns(divide_up(axis.pixels, axis.to.span));
  for (int x = 0; x < std::ssize(columns); ++x) columns[x] = taps_for(axis, x, scaling);
  return columns;
}

/// Each field is a picture of its own.
std::vector<Taps> row_taps(const PlaneScaling& scaling) {
  const auto sites = [&](const FrameInfo& frame) {
    return Sites(scaling.is_chroma ? frame.format->chroma_shift_y : 0, frame.color.chroma_on_top);
  };
  const Sites from = sites(scaling.input);
  const Sites to = sites(scaling.output);
  const Fitting& fitting = scaling.fitting;
  const int source_rows = divide_up(scaling.input.height, from.span);
  const int fields = scaling.by_fields && source_rows > 1 ? 2 : 1;
  std::vector<Taps> rows(divide_up(fitting.picture.height, to.span));
  for (int y = 0; y < std::ssize(rows); ++y) {
    const int field = (fitting.picture.y / to.span + y) % fields;
    const int field_height = divide_up(scaling.input.height - field, fields);
    const auto in_field = [&](double length) { return length * field_height / scaling.input.height; };
    const Axis axis{from,
                    to,
                    divide_up(source_rows - field, fields),
                    in_field(fitting.corner.y),
                    in_field(fitting.size.y),
                    std::max(divide_up(fitting.picture.height - field, fields), 1)};
    // Below an odd bar, a field's rows lie half way between their usual places.
    rows[y] = taps_for(axis, 1.0 * (y - field) / fields, scaling);
    rows[y].first = rows[y].first * fields + field;
    rows[y].spacing = fields;
  }
  return rows;
}

/// Where the next table starts. A kernel may read whole spans of the one before.
int start_table(std::vector<int>& tables) {
  tables.resize(round_up(static_cast<int>(tables.size()), kernel::CPU_SPAN));
  return static_cast<int>(tables.size());
}

int join_halves(int low, int high) {
  return static_cast<int>((low & 0xffffU) | static_cast<unsigned>(high) << 16);
}

/// As many as let each weight fit in a signed half, and a sum of bytes in an int.
int down_bits(const std::vector<Taps>& rows) {
  double heaviest = 0;
  for (const Taps& taps : rows) heaviest = std::max(heaviest, std::ranges::max(taps.weights));
  int bits = 22;
  while (std::ldexp(heaviest, bits) > 32000) --bits;
  return bits;
}

void add_row_tables(const PlaneScaling& scaling, kernel::ScaledPlane& plane, std::vector<int>& tables) {
  using BlockWeights = std::array<int, kernel::SCALE_ROWS>;
  const std::vector<Taps> rows = row_taps(scaling);
  const int bits = down_bits(rows);
  const Coding& coding = scaling.input.format->coding;
  plane.height = static_cast<int>(rows.size());
  plane.down_shift = bits - 8 - (coding.bits > 8 && !coding.is_high ? 16 - coding.bits : 0);

  plane.last_row =
      divide_up(scaling.input.height, scaling.is_chroma ? 1 << scaling.input.format->chroma_shift_y : 1) - 1;

  std::vector<std::map<int, BlockWeights>> blocks(divide_up(plane.height, kernel::SCALE_ROWS));
  for (int y = 0; y < plane.height; ++y) {
    auto& block = blocks[y / kernel::SCALE_ROWS];
    for (const auto& [row, weight] : in_fixed_point(rows[y], bits))
      block[row][y % kernel::SCALE_ROWS] = weight;
    plane.steps = std::max(plane.steps, (block.rbegin()->first - block.begin()->first) / 2 + 1);
  }

  plane.first_rows = start_table(tables);
  for (const auto& block : blocks) tables.push_back(block.begin()->first);
  tables.push_back(0);  // Kernels read one ahead.
  plane.step_weights = start_table(tables);
  for (auto& block : blocks) {
    for (int step = 0, row = block.begin()->first; step < plane.steps; ++step, row += 2) {
      for (int r = 0; r < kernel::SCALE_ROWS; ++r)
        tables.push_back(join_halves(block[row][r], block[row + 1][r]));
    }
  }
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
  const std::vector<Taps> columns = column_taps(scaling);
  const bool is_fine =
      std::ranges::any_of(columns, [](const Taps& taps) { return std::ssize(taps.weights) > kMostTileTaps; });
  plane.width = static_cast<int>(columns.size());
  plane.across_bits = is_fine ? kFineAcrossBits : kernel::ACROSS_BITS;

  std::vector<std::map<int, int>> weights(columns.size());
  std::vector<int> first_taps(columns.size());
  for (int x = plane.width - 1, first = kMaxFrameSide; x >= 0; --x) {
    weights[x] = in_fixed_point(columns[x], plane.across_bits);
    first_taps[x] = first = std::min(first, weights[x].begin()->first);
    plane.taps = std::max(plane.taps, weights[x].rbegin()->first - first + 1);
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
  tables.resize(tables.size() + columns.size() * round_up(plane.taps, kGroup));
  for (int x = 0; x < plane.width; ++x) {
    for (const auto& [column, weight] : weights[x]) {
      const int tap = column - first_taps[x];
      tables[plane.tap_weights + (tap / kGroup * plane.width + x) * kGroup + tap % kGroup] = weight;
    }
  }
  plane.tile_width = is_fine ? 0 : tile_width_for(first_taps, plane);
}

}  // namespace

void add_tables(const PlaneScaling& scaling, kernel::ScaledPlane& plane, std::vector<int>& tables) {
  add_row_tables(scaling, plane, tables);
  add_column_tables(scaling, plane, tables);
}

kernel::Picking add_nearest_tables(const PlaneScaling& scaling, std::vector<int>& tables) {
  const auto add = [&](const std::vector<Taps>& all) {
    const int start = start_table(tables);
    std::ranges::transform(all, std::back_inserter(tables), &Taps::first);
    return start;
  };
  return {
      .columns = add(column_taps(scaling)), .rows = add(row_taps(scaling)), .kept_bits = 0, .forced_bits = 0};
}

}  // namespace gpufilters
