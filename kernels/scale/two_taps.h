// With two taps each way at most, little is shared between the target's pixels. So on a GPU each thread makes
// its own from the source, with the sums that a tile would make.
#pragma once

#include "scale/weighted.h"

/// `pixels` has the left tap's upper and lower one, and then the right tap's.
FUNCTION void weigh_four(GLOBAL uchar* at, const uint* pixels, int down, int2 across, Scaling scaling,
                         Weighting how) {
  ulong sums[PARTS];
  UNROLL
  for (int part = 0; part < PARTS; ++part) {
    int cells[2];
    UNROLL
    for (int tap = 0; tap < 2; ++tap) {
      ulong sum = 0;
      UNROLL
      for (int row = 0; row < 2; ++row) {
        const uint pixel = pixels[2 * tap + row];
        sum += wide_product(
            part_to_weigh(part, pixel >> 8 * part & 255, pixel >> 8 * how.own_alpha & 255, how, SAMPLE_8),
            (short)(down >> 16 * row));
      }
      cells[tap] = weighed_cell(sum, scaling.plane[0], SAMPLE_8);
    }
    sums[part] = wide_product(cells[0], across.x) + wide_product(cells[1], across.y);
  }
  store_weighted(at, sums, scaling, scaling.plane[0], how);
}

/// For one plane of STORE_PIXELS with two taps across. At `row_pairs`, the tables have an int4 for each
/// target row: two source rows, and their weights as halves. A thread makes one column of a block.
KERNEL scale_by_two_taps(GLOBAL const uchar* source, GLOBAL uchar* target, GLOBAL const int* tables,
                         int row_pairs, Scaling given, Weighting how) {
  Scaling scaling = given;
  scaling.from_type = scaling.to_type = SAMPLE_8;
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
    const Lanes first = add_byte_pairs(0, pair_bytes(taps[0], taps[1]), down[r]) >> plane.down_shift,
                second = add_byte_pairs(0, pair_bytes(taps[2], taps[3]), down[r]) >> plane.down_shift;
    const Lanes made = (first * across.x + second * across.y + (1 << (shift - 1))) >> shift;
    GLOBAL uchar* at = target + (plane.to.offset + (top + r) * plane.to.stride + 4 * x);
    *(GLOBAL int*)at = saturate_all(made.x, made.y, made.z, made.w) | filler_bits(scaling);
    if (has_masked_bits(~(taps[0] & taps[1] & taps[2] & taps[3]), how.watched_bits))
      weigh_four(at, taps, down[r], across, scaling, how);
  }
}
