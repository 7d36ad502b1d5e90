// Where alpha is deep or in a plane of its own, this makes again the samples whose taps are not all opaque.
// It runs after the plain scaling, from the same tables, and only in frames that have such pixels.
//
// Each channel has a part, as has alpha if it is in another plane. A colour's part sums it premultiplied, and
// alpha's sums what premultiplied white lacks, which is exactly 0 where all is opaque.
#pragma once

#include "common/alpha.h"
#include "scale/columns.h"

enum { PARTS = 4, PART_SUMS = PARTS * SCALE_ROWS, CELL_FRACTION_BITS = 4 };

FUNCTION int premultiply(int color, int alpha, int sample_type) {
  return first_lane(premultiplied(color, alpha, sample_type));
}

FUNCTION int white_of(int sample_type) {
  return premultiply(largest_sample(sample_type), largest_sample(sample_type), sample_type);
}

/// What a part sums of one pixel.
FUNCTION int part_to_weigh(int part, int sample, int alpha, Weighting how, int sample_type) {
  const int most = largest_sample(sample_type);
  return part == how.own_alpha ? premultiply(most, most - alpha, sample_type)
                               : premultiply(sample, alpha, sample_type);
}

/// From its sum down a column.
FUNCTION int weighed_cell(ulong sum, ScaledPlane plane, int sample_type) {
  const int down_bits = plane.down_shift + (sample_type == SAMPLE_8 ? 8 : 24 - bits_of(sample_type));
  return (int)(sum >> (down_bits - CELL_FRACTION_BITS));
}

/// Sums source column `x` down for a block.
FUNCTION void weigh_down(LOCAL int* cell, GLOBAL const uchar* source, Scaling scaling, Block block,
                         Weighting how, GLOBAL const int* tables, int x) {
  const ScaledPlane plane = block.plane;
  GLOBAL const int* weights = (GLOBAL const int*)weights_of(block, tables);
  const int top = tables[plane.first_rows + block.index];
  ulong sums[PART_SUMS] = {0};
  KEEP_LOOP for (int row = 0; row < 2 * plane.steps; ++row) {
    const int y = min(top + row, plane.last_row);
    const int alpha = alpha_under(source, how.alphas, scaling.from_type, x, y);
    UNROLL
    for (int part = 0; part < PARTS; ++part) {
      GLOBAL const uchar* at = source + (plane.from.offset + y * plane.from.stride +
                                         cell_of(plane, x, min(part, plane.channels - 1)));
      const int value = part_to_weigh(part, load_plain(at, scaling.from_type), alpha, how, scaling.from_type);
      FOR_EACH_BLOCK_ROW(r)
      sums[part * SCALE_ROWS + r] +=
          wide_product(value, (short)(weights[row / 2 * SCALE_ROWS + r] >> 16 * (row & 1)));
    }
  }
  UNROLL
  for (int i = 0; i < PART_SUMS; ++i) cell[i] = weighed_cell(sums[i], plane, scaling.from_type);
}

/// Adds to one part's sums for target column `x` its taps among the cells, which start at source column
/// `first`.
FUNCTION void weigh_across(LOCAL ulong* sums, LOCAL const int* cells, int first, ScaledPlane plane,
                           GLOBAL const int* tables, int x) {
  const int first_tap = tables[plane.first_taps + x];
  ulong added[SCALE_ROWS] = {0};
  KEEP_LOOP for (int tap = max(first - first_tap, 0);
                 tap < min(plane.taps, first + WEIGHTED_CELLS - first_tap); ++tap) {
    const int weight =
        tables[plane.tap_weights + (tap / TAP_GROUP * plane.width + x) * TAP_GROUP + tap % TAP_GROUP];
    FOR_EACH_BLOCK_ROW(r) added[r] += wide_product(cells[(first_tap + tap - first) * PART_SUMS + r], weight);
  }
  FOR_EACH_BLOCK_ROW(r) sums[r] += added[r];
}

/// `sums` has one for each part.
FUNCTION void store_weighted(GLOBAL uchar* at, const ulong* sums, Scaling scaling, ScaledPlane plane,
                             Weighting how) {
  const int white = white_of(scaling.from_type) << CELL_FRACTION_BITS;
  const ulong rounding = (ulong)1 << (plane.across_bits - 1);
  ulong lacking = sums[PARTS - 1];
  UNROLL
  for (int c = 0; c < PARTS - 1; ++c) lacking = c == how.own_alpha ? sums[c] : lacking;
  const int cover = white - (int)((lacking + rounding) >> plane.across_bits);
  if (cover == white) return;
  const bool is_clear = cover <= white / (2 * largest_sample(scaling.from_type));
  UNROLL
  for (int c = 0; c < PARTS; ++c) {
    if (c >= plane.channels) break;
    const int sum = c == how.own_alpha ? cover : (int)((sums[c] + rounding) >> plane.across_bits);
    const int whole = c == how.own_alpha ? white : max(cover, 1);
    const int sample = first_lane(quotient(clamp(sum, 0, whole), scaling.largest, whole));
    store_plain(at + c * plane.to.channel_step, scaling.to_type,
                is_clear ? (scaling.alpha.black >> 8 * c & 255) << (bits_of(scaling.to_type) - 8) : sample);
  }
}

enum {
  WEIGHTED_SUMS = WEIGHTED_COLUMNS * PART_SUMS,
  WEIGHING_ROOM = WEIGHTED_SUMS / 2 + WEIGHTED_CELLS * PART_SUMS / 4
};

/// The whole group weighs so many columns of a block. `room` has WEIGHING_ROOM entries.
FUNCTION void weigh_columns(LOCAL int4* room, GLOBAL const uchar* source, GLOBAL uchar* target,
                            Scaling scaling, Block block, Weighting how, GLOBAL const int* tables, int left,
                            int columns) {
  const ScaledPlane plane = block.plane;
  LOCAL ulong* sums = (LOCAL ulong*)room;
  LOCAL int* cells = (LOCAL int*)(sums + WEIGHTED_SUMS);
  const int end = tables[plane.first_taps + left + columns - 1] + plane.taps;
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, columns * PART_SUMS) sums[i] = 0;
  KEEP_LOOP for (int first = tables[plane.first_taps + left]; first < end; first += WEIGHTED_CELLS) {
    KEEP_LOOP
    FOR_EACH_IN_GROUP (i, min(end - first, (int)WEIGHTED_CELLS))
      weigh_down(cells + i * PART_SUMS, source, scaling, block, how, tables, first + i);
    sync_group();
    KEEP_LOOP
    FOR_EACH_IN_GROUP (i, columns * PARTS)
      weigh_across(sums + i * SCALE_ROWS, cells + i % PARTS * SCALE_ROWS, first, plane, tables,
                   left + i / PARTS);
    sync_group();
  }
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, columns * SCALE_ROWS) {
    const int x = left + i / SCALE_ROWS, y = block.index * SCALE_ROWS + i % SCALE_ROWS;
    ulong own[PARTS];
    UNROLL
    for (int c = 0; c < PARTS; ++c)
      own[c] = sums[i / SCALE_ROWS * PART_SUMS + c * SCALE_ROWS + i % SCALE_ROWS];
    if (y < plane.height)
      store_weighted(target + (plane.to.offset + y * plane.to.stride + x * plane.to.step), own, scaling,
                     plane, how);
  }
  sync_group();
}

/// Weighs the scaling's first plane, if `found` has the stamp.
KERNEL weigh_scaled(GLOBAL const uchar* source, GLOBAL uchar* target, GLOBAL const int* tables,
                    GLOBAL const int* found, int stamp, Scaling scaling, Weighting how) {
  GROUP_SHARED int4 room[WEIGHING_ROOM];
  const ScaledPlane plane = scaling.plane[0];
  const int across = (plane.width + how.columns - 1) / how.columns;
  const int tiles = *found == stamp ? across * ((plane.height + SCALE_ROWS - 1) / SCALE_ROWS) : 0;
  KEEP_LOOP for (int tile = group_x(); tile < tiles; tile += groups_x()) {
    const Block block = {plane, tile / across};
    const int left = tile % across * how.columns;
    weigh_columns(room, source, target, scaling, block, how, tables, left,
                  min(how.columns, plane.width - left));
  }
}
