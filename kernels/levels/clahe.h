// Contrast-limited equalising, of a plane of bytes. A region lies between the centres of four tiles, or of
// those at the frame's rim; its curve has a byte from each in every entry.
#pragma once

#include "common/border.h"
#include "common/grid.h"
#include "levels/curves.h"

FUNCTION Lanes load_reflected(GLOBAL const uchar* source, SampleGrid from, int x, int y) {
  prefetch_element(source, from, x, y + 4);
  y = reflect(y, from.height);
  if (x + SPAN <= from.width) return load_elements(source, from, x, y, 0, from.width) & 255;
  int samples[SPAN];
  KEEP_LOOP for (int i = 0; i < SPAN; ++i) samples[i] =
      source[element_offset(from, reflect(x + i, from.width), y)];
  return to_lanes(samples);
}

/// The groups of one column share a tile's rows, and add to its BINS totals.
KERNEL count_tiles(GLOBAL const uchar* source, SampleGrid from, ClaheTiles tiling, GLOBAL uint* totals) {
  GROUP_SHARED uint bins[BINS + 1];  // The last takes what is beside the tile.
  FOR_EACH_IN_GROUP (i, BINS + 1) bins[i] = 0;
  sync_group();
  const int tile = group_x(), left = tile % tiling.tiles * tiling.width, right = left + tiling.width;
  const int first_row = tiling.height * group_y() / groups_y(),
            rows = tiling.height * (group_y() + 1) / groups_y() - first_row;
  const int top = tile / tiling.tiles * tiling.height + first_row,
            spans = (right + SPAN - 1) / SPAN - left / SPAN;
  FOR_EACH_IN_GROUP (i, rows * spans) {
    const int x = (left / SPAN + i % spans) * SPAN;
    const Lanes samples = load_reflected(source, from, x, top + i / spans), columns = x + lane_index();
    const Lanes levels = tiling.is_limited ? to_full_range(samples) : samples;
    count_in_group(bins, 4 * pick((columns >= left) & (columns < right), levels, BINS));
  }
  sync_group();
  FOR_EACH_IN_GROUP (i, BINS) {
    if (bins[i] != 0) atomic_add(totals + tile * BINS + i, bins[i]);
  }
}

/// To nearest, ties to even, as OpenCV's floats do.
FUNCTION int share_of_255(uint count, uint whole) {
  const ulong twice = (ulong)count * 510 + whole;
  const uint rounded = (uint)(twice / (2 * whole));
  return (ulong)rounded * 2 * whole == twice ? rounded & ~1u : rounded;
}

/// A group makes one tile's curve, and leaves its totals 0 for the next frame. With `is_fine`, `regions`
/// gets a fine curve for each tile instead.
KERNEL shape_tiles(GLOBAL uint* totals, ClaheTiles tiling, int is_fine, GLOBAL uchar* regions) {
  GROUP_SHARED Histogram histogram;
  const int tile = group_y() * tiling.tiles + group_x();
  const uint area = tiling.width * tiling.height;
  FOR_EACH_IN_GROUP (i, BINS) {
    histogram.bins[i] = min(totals[tile * BINS + i], (uint)tiling.limit);
    totals[tile * BINS + i] = 0;
  }
  total_runs(&histogram);

  // Every bin gets an equal share of the excess, and evenly spaced ones get one more.
  const uint excess = area - count_below(&histogram, BINS), rest = excess % BINS;
  const uint spacing = BINS / max(rest, 1u);
  FOR_EACH_IN_GROUP (level, BINS) {
    const uint count = count_below(&histogram, level) + histogram.bins[level] + excess / BINS * (level + 1) +
                       min(level / spacing + 1, rest);
    if (is_fine) {
      store_fine((GLOBAL int*)regions + tile * BINS, level, count, area);
      continue;
    }
    const int equalized = share_of_255(count, area);
    for (int row = 2 * group_y() + (group_y() > 0);
         row <= 2 * group_y() + 2 + (group_y() == tiling.tiles - 1); ++row) {
      for (int column = 2 * group_x() + (group_x() > 0);
           column <= 2 * group_x() + 2 + (group_x() == tiling.tiles - 1); ++column) {
        // Half of each index is a region's, and the rest tells its near side from its far one.
        regions[((row / 2 * (tiling.tiles + 1) + column / 2) * BINS + level) * 4 + row % 2 * 2 + column % 2] =
            equalized;
      }
    }
  }
}

enum { BLEND_BITS = 11 };

/// The region above the point, and below it how far through the region.
FUNCTION Lanes tile_position(Lanes index, int reciprocal) {
  return (index * reciprocal + (1 << (TILE_POSITION_BITS - 1))) >> (TILE_POSITION_BITS - BLEND_BITS);
}

FUNCTION Lanes between(Lanes near, Lanes far, Lanes position) {
  return (near << BLEND_BITS) + (far - near) * (position & ((1 << BLEND_BITS) - 1));
}

KERNEL blend_tiles(GLOBAL const uchar* source, SampleGrid from, ClaheTiles tiling, GLOBAL const int* regions,
                   GLOBAL uchar* target, SampleGrid to) {
  const int top = thread_y() * MAPPED_ROWS;
  FOR_EACH_ACROSS (x, SPAN, top < to.height ? to.width : 0) {
    const Lanes across = tile_position(min(x + lane_index(), (Lanes)(to.width - 1)), tiling.per_column);
    Lanes samples[MAPPED_ROWS];
    load_element_rows(samples, MAPPED_ROWS, source, from, x, top);
    UNROLL
    for (int r = 0; r < MAPPED_ROWS; ++r) {
      if (top + r >= to.height) break;
      const Lanes down = tile_position(top + r, tiling.per_row);
      const Lanes region = (down >> BLEND_BITS) * (tiling.tiles + 1) + (across >> BLEND_BITS);
      const Lanes corners =
          looked_up(regions, region * BINS + (tiling.is_limited ? to_full_range(samples[r]) : samples[r]));
      const Lanes sum = between(between(byte_of(corners, 0), byte_of(corners, 1), across),
                                between(byte_of(corners, 2), byte_of(corners, 3), across), down);
      const Lanes levels = (sum + (1 << (2 * BLEND_BITS - 1))) >> 2 * BLEND_BITS;
      store_elements(target, to, x, top + r, 0, to.width,
                     tiling.is_limited ? to_limited_range(levels) : levels);
    }
  }
}

/// Fine curves at a luma of 16 bits, interpolated between their levels and between the four nearest tiles.
FUNCTION Lanes finely_equalized(Lanes luma, GLOBAL const int* curves, ClaheTiles tiling, Lanes x, int y) {
  const Lanes across = tile_position(x, tiling.per_column), down = tile_position(y, tiling.per_row);
  const Lanes place = luma - (luma >> 8);
  Lanes rows[2];
  UNROLL
  for (int j = 0; j < 2; ++j) {
    Lanes values[2];
    UNROLL
    for (int i = 0; i < 2; ++i) {
      const Lanes tile = bounded((down >> BLEND_BITS) - 1 + j, 0, tiling.tiles - 1) * tiling.tiles +
                         bounded((across >> BLEND_BITS) - 1 + i, 0, tiling.tiles - 1);
      const Lanes pair = looked_up(curves, tile * BINS + (place >> 8)), low = pair & 0xffff;
      values[i] = low + ((((pair >> 16 & 0xffff) - low) * (place & 255) + 128) >> 8);
    }
    rows[j] = (between(values[0], values[1], across) + (1 << (BLEND_BITS - 1))) >> BLEND_BITS;
  }
  return (between(rows[0], rows[1], down) + (1 << (BLEND_BITS - 1))) >> BLEND_BITS;
}
