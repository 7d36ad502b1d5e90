// Separable scaling by tables of weights. Sums go down the columns first, byte by byte whatever the bytes
// mean, for a block of four target rows at once. A cell holds one source column's four sums. Sums of cells
// then go across.
#include "arguments/scale.h"
#include "common/grid.h"
#include "common/lanes_quads.h"

#define FOR_EACH_BLOCK_ROW(r) \
  UNROLL                      \
  for (int r = 0; r < SCALE_ROWS; ++r)

/// The planes' blocks of rows are numbered in one run.
typedef struct {
  ScaledPlane plane;
  int index;
} Block;

FUNCTION Block block_numbered(Scaling scaling, int number) {
  Block block = {scaling.plane[0], number};
  UNROLL
  for (int p = 1; p < MAX_PLANES; ++p) {
    number -= (scaling.plane[p - 1].height + SCALE_ROWS - 1) / SCALE_ROWS;
    if (number >= 0) {
      block.plane = scaling.plane[p];
      block.index = number;
    }
  }
  return block;
}

typedef struct {
  Lanes row[SCALE_ROWS];
} ColumnSums;

FUNCTION ColumnSums no_column_sums() {
  ColumnSums sums;
  FOR_EACH_BLOCK_ROW(r) sums.row[r] = 0;
  return sums;
}

FUNCTION ByteLanes load_row_bytes(GLOBAL const uchar* row, int readable, const bool at_once) {
  if (at_once) return load_byte_lanes(row);
  int bytes[SPAN];
  UNROLL
  for (int i = 0; i < SPAN; ++i) bytes[i] = row[min(i, readable - 1)];
  return join_bytes(to_lanes(bytes));
}

FUNCTION ColumnSums add_step(ColumnSums sums, GLOBAL const uchar* column, int readable, const bool at_once,
                             int mask, ScaledPlane plane, GLOBAL const int* tables, int step) {
  const uint rows = tables[plane.row_pairs + step];
  const Quad weights = quad_of(((GLOBAL const int4*)(tables + plane.row_weights))[step]);
  const ByteLanes upper =
      masked_bytes(load_row_bytes(column + (rows & 0xffff) * plane.from.stride, readable, at_once), mask);
  const ByteLanes lower =
      masked_bytes(load_row_bytes(column + (rows >> 16) * plane.from.stride, readable, at_once), mask);
  FOR_EACH_BLOCK_ROW(r) sums.row[r] = add_byte_pairs(sums.row[r], upper, lower, part_of(weights, r));
  return sums;
}

/// The block's steps from `begin` up to `end`, for the SPAN bytes from byte `x` of the rows.
FUNCTION ColumnSums sum_down_columns(GLOBAL const uchar* source, Scaling scaling, Block block,
                                     GLOBAL const int* tables, int x, int begin, int end) {
  const ScaledPlane plane = block.plane;
  GLOBAL const uchar* column = source + plane.from.offset + x;
  const int readable = plane.readable_bytes - x, first = block.index * plane.steps;
  ColumnSums sums = no_column_sums();
  if (readable >= SPAN && (WIDE_ACCESS_IS_FREE || plane.is_aligned)) {
    PRAGMA(unroll 4)
    for (int step = first + begin; step < first + end; ++step)
      sums = add_step(sums, column, SPAN, true, scaling.sample_mask, plane, tables, step);
  } else {
    KEEP_LOOP for (int step = first + begin; step < first + end; ++step) sums =
        add_step(sums, column, readable, false, scaling.sample_mask, plane, tables, step);
  }
  return sums;
}

/// On a scale of 16 bits. A deep sample's sum is in the lanes of both its bytes.
FUNCTION ColumnSums to_cells(ColumnSums sums, Scaling scaling, ScaledPlane plane) {
  if (scaling.from_type != SAMPLE_8) {
    FOR_EACH_BLOCK_ROW(r) {
      const Lanes first = even_lanes(sums.row[r]), second = odd_lanes(sums.row[r]);
      sums.row[r] =
          scaling.from_type & SAMPLE_BIG ? first + ((second + 128) >> 8) : second + ((first + 128) >> 8);
    }
  }
  FOR_EACH_BLOCK_ROW(r) sums.row[r] = (sums.row[r] + (1 << plane.down_shift >> 1)) >> plane.down_shift;
  return sums;
}

/// The cell of a channel's sample in source column `x`.
FUNCTION int cell_of(ScaledPlane plane, int x, int channel) {
  return plane.skew + x * plane.from.step + channel * plane.from.channel_step;
}

/// How far a sum across is shifted to become a target sample.
FUNCTION int across_shift(Scaling scaling, int weight_bits) {
  return weight_bits + 16 - bits_of(scaling.to_type);
}

FUNCTION void store_block_column(GLOBAL uchar* target, Scaling scaling, Block block, int x, int channel,
                                 Quad samples) {
  const Interleaving to = block.plane.to;
  const int top = block.index * SCALE_ROWS;
  GLOBAL uchar* at = target + to.offset + top * to.stride + x * to.step + channel * to.channel_step;
  samples = min(max(samples, (Quad)(channel == scaling.filler ? 255 : 0)), (Quad)scaling.largest);
  FOR_EACH_BLOCK_ROW(r) {
    if (top + r >= block.plane.height) break;
    if (scaling.to_type == SAMPLE_8) {
      at[r * to.stride] = part_of(samples, r);
    } else if (scaling.to_type == SAMPLE_16 && (to.offset | to.stride) % 2 == 0) {
      *(GLOBAL ushort*)(at + r * to.stride) = part_of(samples, r);
    } else {
      store_plain(at + r * to.stride, scaling.to_type, part_of(samples, r));
    }
  }
}

/// On a GPU, threads that are some cells apart then use different memory banks.
#define PADDED(cell) (IS_CPU_SHAPE ? (cell) : (cell) + ((cell) >> 3))

/// `cell` is that of the first tap's first channel.
FUNCTION void sum_pixels_across(LOCAL const int4* cells, int cell, GLOBAL const int* weights,
                                GLOBAL uchar* target, Scaling scaling, Block block, int x) {
  const ScaledPlane plane = block.plane;
  const int shift = ACROSS_BITS + 8, top = block.index * SCALE_ROWS;
  Quad sums[4];
  UNROLL
  for (int c = 0; c < 4; ++c) sums[c] = 1 << (shift - 1);
  PRAGMA(unroll 2)
  for (int tap = 0; tap < plane.taps; ++tap) {
    const int weight = weights[tap * plane.width];
    UNROLL
    for (int c = 0; c < 4; ++c) sums[c] += quad_of(cells[PADDED(cell + 4 * tap) + c]) * weight;
  }
  UNROLL
  for (int c = 0; c < 4; ++c) sums[c] >>= shift;
  const Quad pixels = pack_quads(sums) | (scaling.filler < 0 ? 0 : (int)(255u << 8 * scaling.filler));
  GLOBAL uchar* at = target + plane.to.offset + top * plane.to.stride + 4 * x;
  FOR_EACH_BLOCK_ROW(r) {
    if (top + r < plane.height) *(GLOBAL int*)(at + r * plane.to.stride) = part_of(pixels, r);
  }
}

FUNCTION Quad sum_samples_across(LOCAL const int4* cells, int cell, GLOBAL const int* weights,
                                 Scaling scaling, ScaledPlane plane) {
  const int shift = across_shift(scaling, ACROSS_BITS);
  Quad sum = 1 << (shift - 1);
  PRAGMA(unroll 4)
  for (int tap = 0; tap < plane.taps; ++tap)
    sum += quad_of(cells[PADDED(cell + tap * plane.from.step)]) * weights[tap * plane.width];
  return sum >> shift;
}

/// A group makes `tile_width` columns of one block, with its cells in local memory.
KERNEL scale_tiles(GLOBAL const uchar* source, GLOBAL uchar* target, Scaling scaling,
                   GLOBAL const int* tables) {
  GROUP_SHARED int4 cells[PADDED(SCALE_CELLS)];
  const Block block = block_numbered(scaling, group_y());
  const ScaledPlane plane = block.plane;
  GLOBAL const int* first_taps = tables + plane.first_taps;
  const int left = min(group_x() * plane.tile_width, plane.width),
            columns = min(plane.tile_width, plane.width - left);
  const int begin = cell_of(plane, first_taps[min(left, plane.width - 1)], 0) & ~3;
  const int end = cell_of(plane, first_taps[left + columns - 1] + plane.taps, 0);

  KEEP_LOOP
  FOR_EACH_IN_GROUP (span, columns > 0 ? (min(end, plane.readable_bytes) - begin + SPAN - 1) / SPAN : 0) {
    const ColumnSums sums =
        to_cells(sum_down_columns(source, scaling, block, tables, begin + span * SPAN, 0, plane.steps),
                 scaling, plane);
    store_local_quads(cells + PADDED(span * SPAN), sums.row);
  }
  sync_group();

  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, scaling.in_words ? columns : 0) {
    const int x = left + i;
    sum_pixels_across(cells, 4 * first_taps[x] - begin, tables + plane.tap_weights + x, target, scaling,
                      block, x);
  }
  const int reciprocal = 65535 / plane.channels + 1;
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, scaling.in_words ? 0 : columns * plane.channels) {
    const int column = i * reciprocal >> 16, channel = i - column * plane.channels, x = left + column;
    const Quad samples = sum_samples_across(cells, cell_of(plane, first_taps[x], channel) - begin,
                                            tables + plane.tap_weights + x, scaling, plane);
    store_block_column(target, scaling, block, x, channel, samples);
  }
}

// A strong shrinking has too few tiles to fill a GPU, and too many taps for one. So its cells go through
// global memory, `pitch` for each block from `first_block` on, and `parts` threads share each sum.

#define PART_SLOTS (IS_CPU_SHAPE ? 1 : GPU_SHRINK_PARTS)

/// A processor has one slot, and adds many short parts to it, so that it reads along the rows.
KERNEL shrink_down(GLOBAL const uchar* source, Scaling scaling, GLOBAL const int* tables, int first_block,
                   int parts, GLOBAL int* cells, int pitch) {
  GROUP_SHARED Lanes slots[PART_SLOTS * SCALE_ROWS * SHRINK_SPANS];
  const Block block = block_numbered(scaling, first_block + group_y());
  const int left = group_x() * SHRINK_SPANS * SPAN, steps = (block.plane.steps + parts - 1) / parts;

  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, parts * SHRINK_SPANS) {
    const int span = i % SHRINK_SPANS, part = i / SHRINK_SPANS, x = left + span * SPAN;
    if (x >= block.plane.readable_bytes) continue;
    const ColumnSums sums = sum_down_columns(source, scaling, block, tables, x, part * steps,
                                             min((part + 1) * steps, block.plane.steps));
    FOR_EACH_BLOCK_ROW(r) {
      LOCAL Lanes* slot = slots + (part % PART_SLOTS * SCALE_ROWS + r) * SHRINK_SPANS + span;
      *slot = IS_CPU_SHAPE && part > 0 ? *slot + sums.row[r] : sums.row[r];
    }
  }
  sync_group();

  FOR_EACH_IN_GROUP (span, SHRINK_SPANS) {
    const int x = left + span * SPAN;
    if (x >= block.plane.readable_bytes) continue;
    ColumnSums sums = no_column_sums();
    for (int slot = 0; slot < min(parts, (int)PART_SLOTS); ++slot) {
      FOR_EACH_BLOCK_ROW(r) sums.row[r] += slots[(slot * SCALE_ROWS + r) * SHRINK_SPANS + span];
    }
    sums = to_cells(sums, scaling, block.plane);
    store_quads((GLOBAL int4*)cells + group_y() * pitch + x, sums.row);
  }
}

/// `parts` divides SHRINK_ITEMS.
KERNEL shrink_across(GLOBAL const int* cells, int pitch, Scaling scaling, GLOBAL const int* tables,
                     int first_block, int parts, GLOBAL uchar* target) {
  GROUP_SHARED ulong slots[SCALE_ROWS * SHRINK_ITEMS];
  const Block block = block_numbered(scaling, first_block + group_y());
  const ScaledPlane plane = block.plane;
  const int share = SHRINK_ITEMS / parts, first = group_x() * share;
  const int count = clamp(plane.width * plane.channels - first, 0, share);

  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, count * parts) {
    const int sample = first + i % count, x = sample / plane.channels;
    GLOBAL const int4* taps = (GLOBAL const int4*)cells + group_y() * pitch +
                              cell_of(plane, tables[plane.first_taps + x], sample % plane.channels);
    ulong sums[SCALE_ROWS] = {0};
    PRAGMA(unroll 4)
    for (int tap = i / count; tap < plane.taps; tap += parts) {
      const Quad cell = quad_of(taps[tap * plane.from.step]);
      const int weight = tables[plane.tap_weights + tap * plane.width + x];
      FOR_EACH_BLOCK_ROW(r) sums[r] += wide_product(part_of(cell, r), weight);
    }
    FOR_EACH_BLOCK_ROW(r) slots[r * SHRINK_ITEMS + i] = sums[r];
  }
  sync_group();

  const int shift = across_shift(scaling, plane.across_bits);
  FOR_EACH_IN_GROUP (i, count) {
    int rows[SCALE_ROWS];
    FOR_EACH_BLOCK_ROW(r) {
      ulong sum = (ulong)1 << (shift - 1);
      for (int part = 0; part < parts; ++part) sum += slots[r * SHRINK_ITEMS + part * count + i];
      rows[r] = (int)(sum >> shift);  // The shift is at most 32, so the sign survives it.
    }
    store_block_column(target, scaling, block, (first + i) / plane.channels, (first + i) % plane.channels,
                       quad_from(rows));
  }
}

/// Fills each grid around its picture.
KERNEL fill_bars(GLOBAL uchar* target, Bars bars) {
  const int y = thread_y();
  KEEP_LOOP for (int g = 0; g < bars.count; ++g) {
    const BarredGrid barred = bars.grid[g];
    const Lanes fill = encode(barred.fill, bars.sample_type);
    const int width = barred.grid.width, left = y < barred.top || y >= barred.bottom ? width : barred.left;
    FOR_EACH_ACROSS (x, SPAN, y < barred.grid.height ? width : 0) {
      KEEP_LOOP for (int side = 0; side < 2; ++side) {
        const int begin = side == 0 ? 0 : max(barred.right, left), end = side == 0 ? left : width;
        if (x < end && x + SPAN > begin) store_elements(target, barred.grid, x, y, begin, end, fill);
      }
    }
  }
}
