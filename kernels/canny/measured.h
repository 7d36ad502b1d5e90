// The stages that adapt to a frame's own light: normalising, and picking thresholds.
#pragma once

#include "canny/sobel.h"
#include "common/lanes_real.h"

/// Sixteen bins to an octave, which are the leading bits of a float. Magnitudes below 32 have a bin each.
FUNCTION Lanes magnitude_bins(Lanes magnitudes, const int radius) {
  // Beyond 24 bits, a gap below the leading ones keeps rounding from reaching them.
  const Lanes exact = radius == 1 ? magnitudes : magnitudes & ~(magnitudes >> 8);
  return max((reals_to_bits(to_reals(exact)) >> 19) - 16 * (127 + 3), min(magnitudes, (Lanes)16));
}

FUNCTION int least_magnitude(int bin) { return bin < 32 ? bin : (16 + bin % 16) << (bin / 16 - 1); }

/// In these kernels, each row of threads takes a row of blocks.
#define strip_top() (thread_y() * BLOCK_HEIGHT)
#define width_of_strip(planes) (strip_top() < (planes).height ? (planes).width : 0)

FUNCTION int level_offset(CannyPlanes planes, int x, int y) {
  return min(y, planes.height - 1) * planes.pitch + x;
}

KERNEL find_range(GLOBAL const uchar* levels, CannyPlanes planes, GLOBAL Measurements* found) {
  GROUP_SHARED int extremes[2];
  FOR_EACH_IN_GROUP (i, 2) extremes[i] = 0;
  sync_group();
  Lanes brightest = 0, inverted = 0;
  FOR_EACH_ACROSS (x, SPAN, width_of_strip(planes)) {
    Lanes high = 0, low = 255;
    UNROLL_ON_GPU for (int row = 0; row < BLOCK_HEIGHT; ++row) {
      const Lanes span = load_bytes(levels + level_offset(planes, x, strip_top() + row));
      high = max(high, span);
      low = min(low, span);
    }
    const Mask inside = x + lane_index() < planes.width;
    brightest = max(brightest, pick(inside, high, 0));
    inverted = max(inverted, pick(inside, 255 - low, 0));
  }
  raise_in_group(extremes, greatest_lane(brightest));
  raise_in_group(extremes + 1, greatest_lane(inverted));
  sync_group();
  if (member() == 0) {
    atomic_max(&found->brightest, (uint)extremes[0]);
    atomic_max(&found->darkest_inverted, (uint)extremes[1]);
  }
}

KERNEL stretch(GLOBAL uchar* levels, CannyPlanes planes, GLOBAL const Measurements* found) {
  const int darkest = 255 - found->darkest_inverted, range = found->brightest - darkest;
  if (range == 0) return;
  const int scale = ((255 << 16) + range - 1) / range;  // Rounded up, it divides every level exactly.
  FOR_EACH_ACROSS (x, SPAN, width_of_strip(planes)) {
    ByteLanes rows[BLOCK_HEIGHT];
    UNROLL_ON_GPU for (int row = 0; row < BLOCK_HEIGHT; ++row) rows[row] =
        load_byte_lanes(levels + level_offset(planes, x, strip_top() + row));
    UNROLL_ON_GPU for (int row = 0; row < BLOCK_HEIGHT; ++row)
        store_bytes(levels + level_offset(planes, x, strip_top() + row),
                    (split_bytes(rows[row]) - darkest) * scale >> 16);
  }
}

/// Of each block's rows. Half of them tell a percentile as well as all, and meet each row of a codec's
/// blocks.
enum { COUNTED_ROWS = 8 };

/// One more bin takes the pixels beyond the frame.
FUNCTION void count_strip(LOCAL uint* bins, GLOBAL const uchar* levels, CannyPlanes planes, bool squared,
                          int x, int top, const int radius) {
  const Lanes beyond = pick(x + lane_index() < planes.width, 0, MAGNITUDE_BINS);
  SobelWalk walk;
  start_walk(&walk, levels, planes, x, top, radius);
  UNROLL_ON_NVIDIA(4)
  for (int row = 0; row < COUNTED_ROWS; ++row) {
    const Lanes found =
        magnitude_bins(magnitude_of(step_down_to(&walk, planes, top + row, radius), squared), radius);
    count_in_group(bins, 4 * max(found, beyond | (top + row < planes.height ? 0 : MAGNITUDE_BINS)));
  }
}

KERNEL count_magnitudes(GLOBAL const uchar* levels, CannyPlanes planes, Sobel sobel,
                        GLOBAL Measurements* found) {
  GROUP_SHARED uint bins[MAGNITUDE_BINS + 1];
  FOR_EACH_IN_GROUP (i, MAGNITUDE_BINS + 1) bins[i] = 0;
  sync_group();
  FOR_EACH_ACROSS (x, SPAN, width_of_strip(planes)) {
    WITH_RADIUS(sobel, count_strip(bins, levels, planes, sobel.squared, x, strip_top(), radius))
  }
  sync_group();
  FOR_EACH_IN_GROUP (i, MAGNITUDE_BINS) {
    if (bins[i] != 0) atomic_add(found->magnitudes + i, bins[i]);
  }
}

/// One group. The high threshold is the 90th percentile of the gradient, so it follows the light. It is at
/// least 5 times the median, which noise alone does not reach, and at least `floor`. The low one is 2/5 of
/// it.
KERNEL pick_thresholds(GLOBAL const Measurements* found, CannyPlanes planes, int squared, int floor,
                       GLOBAL Thresholds* picked) {
  enum { RUN = 16, RUNS = MAGNITUDE_BINS / RUN };
  GROUP_SHARED uint totals[RUNS], bins_below[2];
  FOR_EACH_IN_GROUP (i, 2) bins_below[i] = 0;
  FOR_EACH_IN_GROUP (run, RUNS) {
    uint total = 0;
    UNROLL
    for (int i = 0; i < RUN; ++i) total += found->magnitudes[run * RUN + i];
    totals[run] = total;
  }
  sync_group();
  const uint pixels = planes.width * (planes.height / BLOCK_HEIGHT * COUNTED_ROWS +
                                      min(planes.height % BLOCK_HEIGHT, (int)COUNTED_ROWS));
  FOR_EACH_IN_GROUP (run, RUNS) {
    uint seen = 0, under_half = 0, under_most = 0;
    UNROLL
    for (int i = 0; i < RUNS; ++i) seen += i < run ? totals[i] : 0;
    UNROLL
    for (int i = 0; i < RUN; ++i) {
      seen += found->magnitudes[run * RUN + i];
      under_half += 2 * seen < pixels;
      under_most += 10 * seen < 9 * pixels;
    }
    add_in_group(bins_below, under_half);
    add_in_group(bins_below + 1, under_most);
  }
  sync_group();
  if (member() != 0) return;

  const int median = bins_below[0], upper = bins_below[1];
  const long noise = (long)least_magnitude(median) * (squared ? 25 : 5);
  const long high = min(max(noise, (long)max(least_magnitude(upper), floor)), (long)1 << 30);
  picked->high = (int)high;
  picked->low = (int)(squared ? high * 4 / 25 : high * 2 / 5);
}
