// Bilinear scaling of a box, with weights that are worked out where they are used.
#pragma once

#include "arguments/tensor.h"
#include "common/lanes_real.h"

/// Chroma can lie so far out that no tap would be left.
FUNCTION float place_on(BoxAxis axis, int index) {
  return fmin(fmax(axis.start + index * axis.ratio, -0.75f), axis.last + 0.75f);
}

FUNCTION int first_tap(BoxAxis axis, float place) { return max((int)(place - axis.reach + 1), 0); }
FUNCTION int last_tap(BoxAxis axis, float place) { return min((int)(place + axis.reach), axis.last); }
FUNCTION float weight_of(BoxAxis axis, float distance) {
  return saturated(1 - fabs(distance) * axis.inverse_reach);
}

/// The lanes are the rows from `top` of column `x`, with 8 bits after the point. `count` is a constant.
FUNCTION void scale_column(GLOBAL const uchar* source, BoxSamples from, const int count, int x, int top,
                           Lanes* scaled) {
  const float column = place_on(from.across, x);
  const int left = first_tap(from.across, column), right = last_tap(from.across, column);
  float rows[SPAN], totals[SPAN], sums[2][SPAN], total_across = 0;
  UNROLL
  for (int r = 0; r < SPAN; ++r) {
    rows[r] = place_on(from.down, top + r);
    totals[r] = sums[0][r] = sums[1][r] = 0;
  }
  const int bottom = last_tap(from.down, rows[SPAN - 1]);
  KEEP_LOOP for (int y = first_tap(from.down, rows[0]); y <= bottom; ++y) {
    uint at = y * from.stride + left * from.step;
    float line[2] = {0, 0};
    total_across = 0;
    // Not by a distance that counts up as a float: the ptxas of CUDA 13.0 then loses its `fabs`.
    KEEP_LOOP for (int tap = left; tap <= right; ++tap, at += from.step) {
      const float weight = weight_of(from.across, tap - column);
      total_across += weight;
      UNROLL
      for (int c = 0; c < count; ++c) line[c] += weight * source[from.offset[c] + at];
    }
    UNROLL
    for (int r = 0; r < SPAN; ++r) {
      const float weight = weight_of(from.down, y - rows[r]);
      totals[r] += weight;
      UNROLL
      for (int c = 0; c < count; ++c) sums[c][r] += weight * line[c];
    }
  }
  int whole[2][SPAN];
  UNROLL
  for (int r = 0; r < SPAN; ++r) {
    const float gain = 256 * approximate_inverse(totals[r] * total_across);
    UNROLL
    for (int c = 0; c < count; ++c) whole[c][r] = (int)(sums[c][r] * gain + 0.5f);
  }
  UNROLL
  for (int c = 0; c < count; ++c) scaled[c] = to_lanes(whole[c]);
}
