// Sums a tile's cells across, into the target.
#pragma once

#include "scale/columns.h"

/// On a GPU, threads that are some cells apart then use different memory banks.
#define PADDED(cell) (IS_CPU_SHAPE ? (cell) : (cell) + ((cell) >> 3))

/// A cell past the last tap may so be read, with no weight.
enum { TAPS_AT_ONCE = 2 };

/// Adds the taps of target column `x` for a constant number of channels: one, or a pixel's four. `cell` is
/// the first tap's.
FUNCTION void sum_across(Quad* sums, const int channels, LOCAL const int4* cells, int cell, int step,
                         GLOBAL const int* tables, ScaledPlane plane, int x) {
  GLOBAL const int4* groups = (GLOBAL const int4*)(tables + plane.tap_weights) + x;
  int4 next = *groups;
  KEEP_LOOP for (int left = plane.taps; left > 0; left -= TAP_GROUP) {
    const Quad weights = quad_of(next);
    groups += plane.width;
    if (left > TAP_GROUP) next = *groups;
    UNROLL
    for (int tap = 0; tap < TAP_GROUP; ++tap) {
      if (tap > 0 && tap % TAPS_AT_ONCE == 0 && tap >= left) break;
      UNROLL
      for (int c = 0; c < channels; ++c) sums[c] += quad_of(cells[PADDED(cell) + c]) * part_of(weights, tap);
      cell += step;
    }
  }
}

/// What a group has in local memory, and what it makes of that.
typedef struct {
  LOCAL const int4* cells;
  int first_cell;
  int left;
  int columns;
} TilePart;

FUNCTION int column_of(int sample, ScaledPlane plane) {
  return sample * (plane.channels == 3 ? 21846 : 65536 >> plane.channels / 2) >> 16;
}

/// Adds the taps of the tile's sample `index`, or with four `channels` of the pixel that starts there.
FUNCTION void sum_sample(Quad* sums, const int channels, TilePart tile, int index, GLOBAL const int* tables,
                         ScaledPlane plane) {
  const int column = channels == 4 ? index / 4 : column_of(index, plane), x = tile.left + column;
  const int cell =
      cell_of(plane, tables[plane.first_taps + x], channels == 4 ? 0 : index - column * plane.channels);
  sum_across(sums, channels, tile.cells, cell - tile.first_cell, channels == 4 ? 4 : plane.from.step, tables,
             plane, x);
}

#ifndef HAS_THREAD_GROUPS

/// The bytes of a word of the target, for each of a block's rows. Its four samples' taps share each vector.
FUNCTION Quad make_word(TilePart tile, const bool are_pixels, int word, GLOBAL const int* tables,
                        ScaledPlane plane) {
  LOCAL const int4* cells[4];
  GLOBAL const int4* groups[4];
  UNROLL
  for (int i = 0; i < 4; ++i) {
    const int column = are_pixels ? word : column_of(4 * word + i, plane), x = tile.left + column;
    const int channel = are_pixels ? 0 : 4 * word + i - column * plane.channels;
    cells[i] = tile.cells + (cell_of(plane, tables[plane.first_taps + x], channel) - tile.first_cell);
    groups[i] = (GLOBAL const int4*)(tables + plane.tap_weights) + x;
  }
  const size_t step = are_pixels ? 4 : plane.from.step;
  Lanes sums = 1 << (ACROSS_BITS + 7);
  KEEP_LOOP for (size_t left = plane.taps, cell = 0, group = 0;; left -= TAP_GROUP, group += plane.width) {
    const Lanes weights = (Lanes)(groups[0][group], groups[1][group], groups[2][group], groups[3][group]);
#define TAP(tap, lanes)                                                              \
  (are_pixels ? load_local_words((LOCAL const int*)(cells[0] + cell + tap * step)) * \
                    ((GLOBAL const int*)(groups[0] + group))[tap]                    \
              : (Lanes)(cells[0][cell + tap * step], cells[1][cell + tap * step],    \
                        cells[2][cell + tap * step], cells[3][cell + tap * step]) *  \
                    weights.lanes)
    sums += TAP(0, s000044448888cccc) + TAP(1, s111155559999dddd);
    if (left <= TAPS_AT_ONCE) break;
    sums += TAP(2, s22226666aaaaeeee) + TAP(3, s33337777bbbbffff);
#undef TAP
    if (left <= TAP_GROUP) break;
    cell += TAP_GROUP * step;
  }
  return as_int4(convert_uchar16(bounded(sums >> (ACROSS_BITS + 8), 0, 255)).s048c159d26ae37bf);
}

/// Makes the samples that fill runs of four words of the target, and returns how many those are.
FUNCTION int make_words(TilePart tile, const bool are_pixels, GLOBAL uchar* target, Scaling scaling,
                        GLOBAL const int* tables, Block block) {
  const ScaledPlane plane = block.plane;
  const int top = block.index * SCALE_ROWS, words = tile.columns * plane.channels / 16 * 4;
  const int forced = filler_bits(scaling);
  GLOBAL uchar* first = target + (plane.to.offset + top * plane.to.stride + tile.left * plane.channels);
  KEEP_LOOP for (int word = 0; word < words; word += 4) {
    Quad made[4];
    UNROLL
    for (int i = 0; i < 4; ++i) made[i] = make_word(tile, are_pixels, word + i, tables, plane) | forced;
    FOR_EACH_BLOCK_ROW(r) {
      const Quad row =
          (Quad)(part_of(made[0], r), part_of(made[1], r), part_of(made[2], r), part_of(made[3], r));
      if (top + r < plane.height) UNALIGNED(GLOBAL, int4, first + r * plane.to.stride + 4 * word) = row;
    }
  }
  return 4 * words;
}

#else

/// Makes the samples that fill whole words of the target, and returns how many those are.
FUNCTION int make_words(TilePart tile, const bool are_pixels, GLOBAL uchar* target, Scaling scaling,
                        GLOBAL const int* tables, Block block) {
  const ScaledPlane plane = block.plane;
  const int shift = ACROSS_BITS + 8, top = block.index * SCALE_ROWS,
            words = tile.columns * plane.channels / 4;
  const int forced = filler_bits(scaling);
  GLOBAL uchar* first = target + (plane.to.offset + top * plane.to.stride + tile.left * plane.channels);
  KEEP_LOOP
  FOR_EACH_IN_GROUP (word, words) {
    Quad sums[4];
    UNROLL
    for (int c = 0; c < 4; ++c) sums[c] = 1 << (shift - 1);
    UNROLL
    for (int c = 0; c < (are_pixels ? 1 : 4); ++c)
      sum_sample(sums + c, are_pixels ? 4 : 1, tile, 4 * word + c, tables, plane);
    store_block_rows(first + 4 * word, plane.to.stride, plane.height - top, pack_quads(sums, shift) | forced,
                     4);
  }
  return 4 * words;
}

#endif

FUNCTION void make_samples(TilePart tile, int first, const bool as_shorts, GLOBAL uchar* target,
                           Scaling scaling, GLOBAL const int* tables, Block block) {
  const ScaledPlane plane = block.plane;
  const int shift = across_shift(scaling, ACROSS_BITS);
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, tile.columns * plane.channels - first) {
    const int index = first + i, column = column_of(index, plane);
    Quad sum = 1 << (shift - 1);
    sum_sample(&sum, 1, tile, index, tables, plane);
    store_block_column(target, scaling, block, tile.left + column, index - column * plane.channels,
                       sum >> shift, as_shorts);
  }
}

/// As make_words and make_samples, for cells that are premultiplied.
FUNCTION void make_divided_pixels(TilePart tile, GLOBAL uchar* target, Scaling scaling,
                                  GLOBAL const int* tables, Block block) {
  const ScaledPlane plane = block.plane;
  const int top = block.index * SCALE_ROWS;
  KEEP_LOOP
  FOR_EACH_IN_GROUP (column, tile.columns) {
    Quad sums[4], pixels = 0;
    UNROLL
    for (int c = 0; c < 4; ++c) sums[c] = 0;
    sum_sample(sums, 4, tile, 4 * column, tables, plane);
    const Quad alphas = (alpha_channel(scaling.alpha.bits) == 0 ? sums[0] : sums[3]) >> 1;
    UNROLL
    for (int c = 0; c < 4; ++c) {
      const Quad samples = divided(sums[c] >> 1, alphas, c, scaling.largest, scaling.alpha);
      pixels |= samples << 8 * c;
      if (plane.stores != STORE_PIXELS)
        store_block_column(target, scaling, block, tile.left + column, c, samples, false);
    }
    if (plane.stores == STORE_PIXELS)
      store_block_rows(target + (plane.to.offset + top * plane.to.stride + 4 * (tile.left + column)),
                       plane.to.stride, plane.height - top, pixels, 4);
  }
}

FUNCTION void make_target(TilePart tile, GLOBAL uchar* target, Scaling scaling, GLOBAL const int* tables,
                          Block block, bool is_premultiplied) {
  if (is_premultiplied) return make_divided_pixels(tile, target, scaling, tables, block);
  const int stores = block.plane.stores;
  if (stores == STORE_SHORTS) return make_samples(tile, 0, true, target, scaling, tables, block);
  int done = 0;
  if (stores == STORE_PIXELS) done = make_words(tile, true, target, scaling, tables, block);
  if (stores == STORE_WORDS) done = make_words(tile, false, target, scaling, tables, block);
  if (IS_CPU_SHAPE || stores != STORE_PIXELS) make_samples(tile, done, false, target, scaling, tables, block);
}
