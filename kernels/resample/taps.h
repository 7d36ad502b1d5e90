// Integer interpolation between the elements of a grid. Positions are rounded to 1/256 of a sample, weights
// have 12 bits after the point, and the rows' sums keep 8 of them (fewer beyond 10-bit samples).
#pragma once

#include "arguments/frame.h"
#include "common/grid.h"
#include "resample/positions.h"

/// The first tap along one axis, and how far past the nearer of the middle taps the position is, in 1/256.
typedef struct {
  Lanes first;
  Lanes fraction;
} Footprint;

typedef struct {
  Lanes channel[4];
} Sums;

FUNCTION Footprint footprint(Lanes position, const int taps) {
  Footprint result;
  result.first = (position >> 8) - (taps == 4 ? 1 : 0);
  result.fraction = position & (taps == 1 ? 0 : 255);
  return result;
}

FUNCTION bool lies_inside(Footprint x, Footprint y, SampleGrid grid, int taps) {
  return every((x.first | y.first | (grid.width - taps - x.first) | (grid.height - taps - y.first)) >= 0);
}

FUNCTION bool lies_outside(Footprint x, Footprint y, SampleGrid grid, int taps) {
  return every(((x.first + taps - 1) | (y.first + taps - 1) | (grid.width - 1 - x.first) |
                (grid.height - 1 - y.first)) < 0);
}

FUNCTION Lanes tap_weight(Lanes fraction, int tap, const int taps) {
  if (taps < 4) return (tap == 0 ? 256 - fraction : fraction) << 4;
  const Lanes linear = fraction << 16, square = fraction * fraction << 8,
              cube = fraction * fraction * fraction;
  const Lanes before = (2 * square - cube - linear + 4096) >> 13;
  const Lanes right = (4 * square - 3 * cube + linear + 4096) >> 13;
  const Lanes after = (cube - square + 4096) >> 13;
  return tap == 0 ? before : tap == 2 ? right : tap == 3 ? after : 4096 - before - right - after;
}

FUNCTION Sums no_sums() {
  Sums sums;
  UNROLL
  for (int c = 0; c < 4; ++c) sums.channel[c] = 0;
  return sums;
}

#define FOR_EACH_CHANNEL(c, channels) \
  UNROLL                              \
  for (int c = 0; c < 4; ++c)         \
    if (c < (channels))

FUNCTION int channels_of(SampleGrid grid, const int sample_type) {
  return sample_type == SAMPLE_8 ? grid.bytes : 1;
}
FUNCTION int row_shift(const int sample_type) { return max(bits_of(sample_type) - 6, 4); }

FUNCTION Sums add_tap(Sums row, Lanes elements, Lanes weight, int channels, const int sample_type) {
  FOR_EACH_CHANNEL (c, channels) {
    row.channel[c] += (sample_type == SAMPLE_8 ? byte_of(elements, c) : elements) * weight;
  }
  return row;
}

FUNCTION Sums add_row(Sums total, Sums row, Lanes weight, int channels, const int sample_type) {
  const int shift = row_shift(sample_type);
  FOR_EACH_CHANNEL (c, channels)
    total.channel[c] += ((row.channel[c] + (1 << (shift - 1))) >> shift) * weight;
  return total;
}

FUNCTION Lanes to_elements(Sums total, int channels, const int sample_type) {
  const int shift = 24 - row_shift(sample_type);
  Lanes elements = 0;
  FOR_EACH_CHANNEL (c, channels) {
    elements |= bounded((total.channel[c] + (1 << (shift - 1))) >> shift, 0, largest_sample(sample_type))
                << 8 * c;
  }
  return elements;
}

/// The sample that stands in for `index` along an axis of `size`. A mirror repeats the edge sample.
FUNCTION Lanes fold(Lanes index, int size, int border) {
  if (border == BORDER_FILL || border == BORDER_CLAMP) return bounded(index, 0, size - 1);
  const int period = border == BORDER_WRAP ? size : 2 * size;
  const Lanes remainder = every(absolute(index) < period) ? index : index % period;  // Division is slow.
  const Lanes phase = pick(remainder < 0, remainder + period, remainder);
  return border == BORDER_WRAP ? phase : min(phase, period - 1 - phase);
}

/// The elements at (x, y), which may be outside. `rows` is `y` folded.
FUNCTION Lanes tap_at(GLOBAL const uchar* data, SampleGrid grid, Lanes x, Lanes y, Lanes rows, int border,
                      Resampling how) {
  const Lanes columns = fold(x, grid.width, border);
  const Lanes elements = decode(gather_elements(data, grid, columns, rows), how.sample_type);
  return border == BORDER_FILL ? pick((columns == x) & (rows == y), elements, how.fill) : elements;
}

/// Any depth, interpolation and border. `common` gets the bits that all of a lane's taps have.
FUNCTION Lanes resample(GLOBAL const uchar* data, SampleGrid grid, Footprint x, Footprint y, Resampling how,
                        Lanes* common) {
  *common = -1;
  const bool inside = lies_inside(x, y, grid, how.taps);
  if (how.border == BORDER_FILL && lies_outside(x, y, grid, how.taps)) return how.fill;
  const int channels = channels_of(grid, how.sample_type);
  const int border = inside ? BORDER_CLAMP : how.border;

  Sums total = no_sums();
  KEEP_LOOP for (int j = 0; j < how.taps; ++j) {
    const Lanes rows = fold(y.first + j, grid.height, border);
    Sums row = no_sums();
    KEEP_LOOP for (int i = 0; i < how.taps; ++i) {
      const Lanes elements = tap_at(data, grid, x.first + i, y.first + j, rows, border, how);
      *common &= elements;
      if (how.taps == 1) return elements;
      row = add_tap(row, elements, tap_weight(x.fraction, i, how.taps), channels, how.sample_type);
    }
    total = add_row(total, row, tap_weight(y.fraction, j, how.taps), channels, how.sample_type);
  }
  return to_elements(total, channels, how.sample_type);
}

/// The elements at `x` and just right of it. A CPU reads words, and so up to 3 columns past `x`.
FUNCTION void gather_neighbours(GLOBAL const uchar* data, SampleGrid grid, Lanes x, Lanes y, Lanes* both) {
  if (!IS_CPU_SHAPE) {
    both[0] = gather_elements(data, grid, x, y);
    both[1] = gather_elements(data + grid.step, grid, x, y);
    return;
  }
  both[0] = gather_words(data, grid, x, y);
  both[1] = grid.step <= 2 ? both[0] >> 8 * grid.step : gather_words(data + grid.step, grid, x, y);
  if (grid.bytes != 2 || grid.byte_step != 2) return;
  UNROLL
  for (int i = 0; i < 2; ++i) both[i] = (both[i] & 255) | (both[i] >> 8 & 0xff00);
}

/// What `resample` gives for 8-bit bilinear taps where four taps each way would be inside, two channels to a
/// multiplication.
FUNCTION Lanes resample_bilinear(GLOBAL const uchar* data, SampleGrid grid, Footprint x, Footprint y,
                                 Lanes* common) {
  Lanes taps[4];
  UNROLL
  for (int j = 0; j < 2; ++j) gather_neighbours(data + j * grid.stride, grid, x.first, y.first, taps + 2 * j);
  *common = taps[0] & taps[1] & taps[2] & taps[3];
  Lanes elements = 0;
  FOR_EACH_CHANNEL (c, min(grid.bytes, 2)) {
    Lanes rows[2];
    UNROLL
    for (int j = 0; j < 2; ++j) {
      const Lanes left = taps[2 * j] >> 8 * c & 0xff00ff, right = taps[2 * j + 1] >> 8 * c & 0xff00ff;
      rows[j] = (left << 8) + (right - left) * x.fraction;
    }
    UNROLL
    for (int shift = 0; shift < 32; shift += 16) {
      const Lanes top = rows[0] >> shift & 0xffff, bottom = rows[1] >> shift & 0xffff;
      elements |= ((top << 8) + (bottom - top) * y.fraction + 32768) >> 16 << (8 * c + shift);
    }
  }
  return elements;
}
