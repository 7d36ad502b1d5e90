// From histograms to curves.
#pragma once

#include "arguments/levels.h"
#include "common/color.h"

enum { RUN = 16 };

/// A histogram in local memory, with the totals of its runs of bins.
typedef struct {
  uint bins[BINS];
  uint runs[BINS / RUN];
} Histogram;

/// The whole group calls this, once the bins are written.
FUNCTION void total_runs(LOCAL Histogram* histogram) {
  sync_group();
  FOR_EACH_IN_GROUP (run, BINS / RUN) {
    uint total = 0;
    UNROLL
    for (int i = 0; i < RUN; ++i) total += histogram->bins[run * RUN + i];
    histogram->runs[run] = total;
  }
  sync_group();
}

FUNCTION void load_histogram(LOCAL Histogram* histogram, GLOBAL const uint* totals) {
  FOR_EACH_IN_GROUP (i, BINS) histogram->bins[i] = totals[i];
  total_runs(histogram);
}

FUNCTION uint count_below(LOCAL const Histogram* histogram, int bin) {
  uint count = 0;
  UNROLL
  for (int i = 0; i < RUN; ++i) {
    if (i < bin / RUN) count += histogram->runs[i];
    if (i < bin % RUN) count += histogram->bins[bin / RUN * RUN + i];
  }
  return count;
}

/// A pixel among those counted, in order: its bin, and how many come before it in that bin.
typedef struct {
  int bin;
  uint rank;
} Ranked;

/// The whole group finds the pixels of two ranks. `found` is good after the next sync_group.
FUNCTION void find_ranks(LOCAL const Histogram* histogram, uint low, uint high, LOCAL Ranked* found) {
  FOR_EACH_IN_GROUP (bin, BINS) {
    const uint below = count_below(histogram, bin);
    UNROLL
    for (int end = 0; end < 2; ++end) {
      const uint rank = (end == 0 ? low : high) - below;
      if (rank >= histogram->bins[bin]) continue;
      found[end].bin = bin;
      found[end].rank = rank;
    }
  }
}

/// The bins of the two ends, among the samples' top 8 bits.
FUNCTION void find_coarse_ends(LOCAL Histogram* histogram, GLOBAL const uint* totals, Curve curve,
                               LOCAL Ranked* found) {
  if (curve.skips_zero && member() == 0) found[0].bin = found[0].rank = found[1].bin = found[1].rank = 0;
  load_histogram(histogram, totals);
  if (curve.skips_zero) {
    curve.pixels = count_below(histogram, BINS);
    curve.clipped = (uint)((ulong)curve.pixels * curve.clip / 100000000);
  }
  find_ranks(histogram, curve.clipped, curve.pixels - 1 - curve.clipped, found);
  sync_group();
}

#define ONE (1u << DEEP_INPUT_BITS)
enum { LOG_BITS = 26 };

/// Of a number in (0, 1], with LOG_BITS after the point. Each squaring gives one bit.
FUNCTION uint negated_log2(uint fraction) {
  const int whole = DEEP_INPUT_BITS - highest_bit(fraction);
  uint mantissa = fraction << whole, bits = 0;
  KEEP_LOOP for (int i = 0; i < LOG_BITS; ++i) {
    mantissa = (ulong)mantissa * mantissa >> DEEP_INPUT_BITS;
    bits = 2 * bits + (mantissa >> 31);
    mantissa >>= mantissa >> 31;
  }
  return ((uint)whole << LOG_BITS) - bits;
}

/// In integers, since no two drivers agree on `pow`.
FUNCTION uint power(uint fraction, int exponent) {
  if (fraction == 0 || exponent == 1 << EXPONENT_BITS) return fraction;
  const ulong halvings = (ulong)negated_log2(fraction) * exponent >> EXPONENT_BITS;
  const ulong ln_2 = 744261118, decay = (halvings & ((1 << LOG_BITS) - 1)) * ln_2 >> LOG_BITS;
  uint series = ONE;
  UNROLL
  for (uint term = 10; term > 0; --term) series = ONE - (uint)(decay * series >> DEEP_INPUT_BITS) / term;
  return series >> min((int)(halvings >> LOG_BITS), 31);
}

FUNCTION int curve_at(int sample, Ends ends, Curve curve) {
  const int direction = ends.white < ends.black ? -1 : 1, length = direction * (ends.white - ends.black);
  const int along = direction * ((sample << END_BITS) - ends.black);
  const uint fraction = along <= 0        ? 0
                        : along >= length ? ONE
                                          : (uint)(((ulong)along << DEEP_INPUT_BITS) / (uint)length);
  return curve.range.black +
         (int)((ulong)power(fraction, curve.exponent) * curve.range.span >> DEEP_INPUT_BITS);
}

FUNCTION int smoothed(int now, int before, int smoothing) {
  return (int)((wide_product(now, (1 << SMOOTHING_BITS) - smoothing) + wide_product(before, smoothing) +
                (1 << (SMOOTHING_BITS - 1))) >>
               SMOOTHING_BITS);
}

/// `totals` has the counts of the top 8 bits, and for deep samples those of the other bits within each end's
/// bin. Every group finds the same ends, and writes BINS entries of the table.
KERNEL shape_curve(GLOBAL const uint* totals, Curve curve, GLOBAL const Ends* before, GLOBAL Ends* used,
                   GLOBAL int* table) {
  GROUP_SHARED Histogram histogram;
  GROUP_SHARED Ranked coarse[2], fine[2];
  const Ends last = curve.smoothing != 0 ? *before : curve.given;
  Ends ends = curve.given;
  if (curve.is_counted) {
    if (curve.skips_zero && member() == 0) fine[0].bin = fine[1].bin = 0;
    find_coarse_ends(&histogram, totals, curve, coarse);
    const int low_bits = curve.bits - 8;
    KEEP_LOOP for (int end = 0; end < (low_bits > 0 ? 2 : 0); ++end) {
      load_histogram(&histogram, totals + (1 + end) * BINS);
      find_ranks(&histogram, end == 0 ? coarse[0].rank : curve.pixels,
                 end == 1 ? coarse[1].rank : curve.pixels, fine);
      sync_group();
    }
    const int black = (coarse[0].bin << low_bits) + (low_bits > 0 ? fine[0].bin : 0);
    const int white = (coarse[1].bin << low_bits) + (low_bits > 0 ? fine[1].bin : 0);
    ends.black = smoothed(black < white ? black << END_BITS : ends.black, last.black, curve.smoothing);
    ends.white = smoothed(black < white ? white << END_BITS : ends.white, last.white, curve.smoothing);
  }
  if (thread_x() == 0) *used = ends;
  FOR_EACH_IN_GROUP (i, BINS) table[group_x() * BINS + i] = curve_at(group_x() * BINS + i, ends, curve);
}

/// A fine curve has a word for each level, with 16 bits for its value and 16 for the next level's.
FUNCTION void store_fine(GLOBAL int* curve, int level, uint count, uint whole) {
  const ushort value = (ushort)(((ulong)count * 131070 + whole) / (2 * whole));
  GLOBAL ushort* halves = (GLOBAL ushort*)(curve + level);
  halves[0] = value;
  if (level > 0) halves[-1] = value;
  if (level == BINS - 1) halves[1] = value;
}

/// One group, from the counts of levels to a curve for 8-bit samples, or a fine one. A flat frame stays.
KERNEL shape_equalizer(GLOBAL const uint* totals, uint pixels, int is_limited, int is_fine,
                       GLOBAL int* table) {
  GROUP_SHARED Histogram histogram;
  GROUP_SHARED Ranked found[2];
  load_histogram(&histogram, totals);
  find_ranks(&histogram, 0, pixels, found);
  sync_group();
  const uint darkest = histogram.bins[found[0].bin], others = pixels - darkest;
  FOR_EACH_IN_GROUP (sample, BINS) {
    const int level = is_limited ? first_lane(to_full_range(sample)) : sample;
    const uint rank = max(count_below(&histogram, level) + histogram.bins[level], darkest) - darkest;
    if (is_fine) {
      store_fine(table, level, others == 0 ? level : rank, others == 0 ? 255 : others);
      continue;
    }
    const int equalized = others == 0 ? level : (int)(((ulong)rank * 510 + others) / (2 * others));
    table[sample] = (is_limited ? first_lane(to_limited_range(equalized)) : equalized)
                    << (DEEP_INPUT_BITS - 8);
  }
}
