// With two taps each way at most, little is shared between the target's pixels. So on a GPU each thread makes
// its own from the source, with the sums that a tile would make.
#pragma once

#include "scale/columns.h"

/// One pixel from taps that are not all opaque: the left one's upper and lower, and then the right one's.
FUNCTION int weigh_four(const uint* taps, int down, int2 across, int down_shift, AlphaInPixel alpha) {
  Lanes sums = 0;
  UNROLL
  for (int i = 0; i < 4; i += 2) {
    const Lanes cell =
        add_premultiplied(0, times_alpha(taps[i], alpha.bits), times_alpha(taps[i + 1], alpha.bits), down);
    sums += (cell >> down_shift) * (i == 0 ? across.x : across.y);
  }
  const int cover = (alpha_channel(alpha.bits) == 0 ? sums.x : sums.w) >> 1;
  if (cover < FULL_COVER / 510) return alpha.black;
  const int colors = join_bytes(quotient(min(sums >> 1, (Lanes)cover), 255, cover));
  return (colors & ~alpha.bits) | (cover + FULL_COVER / 510) / (FULL_COVER / 255)
                                      << 8 * alpha_channel(alpha.bits);
}

/// For one plane of STORE_PIXELS with two taps across. At `row_pairs`, the tables have an int4 for each
/// target row: two source rows, and their weights as halves. A thread makes one column of a block.
KERNEL scale_by_two_taps(GLOBAL const uchar* source, GLOBAL uchar* target, GLOBAL const int* tables,
                         int row_pairs, Scaling scaling) {
  const ScaledPlane plane = scaling.plane[0];
  const int x = thread_x(), top = thread_y() * SCALE_ROWS, shift = ACROSS_BITS + 8;
  if (x >= plane.width || top >= plane.height) return;
  const uint left = plane.from.offset + plane.skew + 4 * tables[plane.first_taps + x];
  const int2 across = *(GLOBAL const int2*)(tables + plane.tap_weights + TAP_GROUP * x);

  uint pixels[SCALE_ROWS][4];
  int down[SCALE_ROWS];
  FOR_EACH_BLOCK_ROW(r) {
    const int4 pair = ((GLOBAL const int4*)(tables + row_pairs))[min(top + r, plane.height - 1)];
    down[r] = pair.z;
    UNROLL
    for (int i = 0; i < 4; ++i)
      pixels[r][i] = load_byte_lanes(
          source + (left + i / 2 * 4 * (plane.taps - 1) + (i % 2 ? pair.y : pair.x) * plane.from.stride));
  }
  FOR_EACH_BLOCK_ROW(r) {
    if (top + r >= plane.height) break;
    const uint* taps = pixels[r];
    GLOBAL int* at = (GLOBAL int*)(target + (plane.to.offset + (top + r) * plane.to.stride + 4 * x));
    if (has_masked_bits(~(taps[0] & taps[1] & taps[2] & taps[3]), scaling.alpha.bits)) {
      *at = weigh_four(taps, down[r], across, plane.down_shift, scaling.alpha);
      continue;
    }
    const Lanes first = add_byte_pairs(0, pair_bytes(taps[0], taps[1]), down[r]) >> plane.down_shift,
                second = add_byte_pairs(0, pair_bytes(taps[2], taps[3]), down[r]) >> plane.down_shift;
    const Lanes made = (first * across.x + second * across.y + (1 << (shift - 1))) >> shift;
    *at = saturate_all(made.x, made.y, made.z, made.w) | filler_bits(scaling);
  }
}
