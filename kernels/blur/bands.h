// Sums down the columns of bands of rows, with which a window's cost does not grow with its height.
#pragma once

#include "blur/samples.h"

/// Where block `index` starts, of blocks of `size` pixels in a plane that is subsampled by `shift`.
FUNCTION int block_start(int index, int size, int shift) {
  return (index * size + (1 << shift) - 1) >> shift;
}

/// The weighted samples of the rows from `top` up to `bottom`, which reflect at the plane's edges.
FUNCTION Lanes sum_rows(GLOBAL const uchar* source, BlurPlane plane, int first, int top, int bottom,
                        const int at_once) {
  const ByteRows from = plane.tiling.from;
  const bool is_inside = top >= 0 && bottom <= from.height;
  Lanes sums = 0;
  KEEP_LOOP for (int y = top; y < bottom; y += at_once) {
    uint starts[TILE_ROWS];
    Lanes loaded[TILE_ROWS];
    UNROLL
    for (int i = 0; i < at_once; ++i)
      starts[i] =
          row_start(from, is_inside ? min(y + i, bottom - 1) : reflect(min(y + i, bottom - 1), from.height));
    load_weighted(loaded, at_once, source, plane, first, starts, false);
    UNROLL
    for (int i = 0; i < at_once; ++i) {
      if (y + i < bottom) sums += loaded[i];
    }
  }
  return sums;
}

FUNCTION Lanes load_band(GLOBAL const int* sums, Bands bands, int band, int first) {
  return load_words((GLOBAL const uchar*)(sums + band * bands.pitch + first), true);
}

/// A CPU takes a few rows at a time, to read along them.
FUNCTION void sum_band(GLOBAL const uchar* source, BlurPlane plane, Bands bands, int band, int own,
                       GLOBAL int* sums) {
  const int top = bands.origin + block_start(band, bands.size, bands.shift);
  const int beyond = bands.origin + block_start(band + 1, bands.size, bands.shift);
  const int bottom = bands.reflects ? beyond : min(beyond, plane.tiling.from.height),
            rows = IS_CPU_SHAPE ? 8 : bands.size;
  KEEP_LOOP for (int y = top; y < bottom; y += rows) {
    for (int first = own; first < samples_of(plane); first = next_across(first, SPAN, samples_of(plane))) {
      const Lanes part =
          sum_rows(source, plane, first, y, min(y + rows, bottom), IS_CPU_SHAPE ? 1 : TILE_ROWS);
      store_words((GLOBAL uchar*)(sums + band * bands.pitch + first),
                  y == top ? part : part + load_band(sums, bands, band, first), true);
    }
  }
}

/// Each row of groups makes one band, from `first_band` on.
KERNEL sum_bands(GLOBAL const uchar* source, BlurPlane plane, Bands bands, int first_band, GLOBAL int* sums) {
  WITH_CONSTANTS(plane, sum_band(source, known, bands, first_band + group_y(), first_across(SPAN), sums))
}
