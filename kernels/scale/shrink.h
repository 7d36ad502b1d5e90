// A strong shrinking has too few tiles to fill a GPU, and too many taps for one. So its cells go through
// global memory, `pitch` for each block from `first_block` on, and `parts` threads share each sum.
#pragma once

#include "scale/columns.h"

/// A slot for each part holds its sums for all the group's cells, row after row. Together they have
/// SCALE_CELLS.
FUNCTION int cells_of_group(int parts) {
  return STRIP * (SCALE_CELLS / STRIP >> (IS_CPU_SHAPE ? 0 : highest_bit(parts)));
}

/// A processor has one slot, and adds many short parts to it, so that it reads along the rows.
FUNCTION void put_in_slot(LOCAL int* slot, int slot_cells, int part, ColumnSums sums) {
  FOR_EACH_SUM(i) {
    LOCAL int* at = slot + i % SCALE_ROWS * slot_cells + i / SCALE_ROWS * SPAN;
    store_local_words(at, IS_CPU_SHAPE && part > 0 ? load_local_words(at) + sums.row[i] : sums.row[i]);
  }
}

FUNCTION ColumnSums sum_whole_strip(GLOBAL const uchar* source, ScaledPlane plane, WordBits bits, int x,
                                    int y, GLOBAL const int4* weights, int count) {
  ColumnSums sums = no_column_sums();
  KEEP_LOOP for (;;) {
    Strip strips[2 * STEPS_IN_FLIGHT];
    load_steps(strips, source, plane, x, y, count);
    FOR_EACH_STEP(i, count) add_step(&sums, strips[2 * i], strips[2 * i + 1], bits, weights[i]);
    y += 2 * STEPS_IN_FLIGHT;
    weights += STEPS_IN_FLIGHT;
    count -= STEPS_IN_FLIGHT;
    if (count <= 0) return sums;
  }
}

/// On a GPU, `parts` is a power of two.
KERNEL shrink_down(GLOBAL const uchar* source, Scaling scaling, GLOBAL const int* tables, int first_block,
                   int parts, GLOBAL int* cells, int pitch) {
  GROUP_SHARED int slots[SCALE_ROWS * SCALE_CELLS] __attribute__((aligned(16)));
  const Block block = block_of_group(&scaling, first_block + group_y(), 1);
  const WordBits bits = {scaling.sample_mask, scaling.alpha.bits};
  const int slot_cells = cells_of_group(parts), strips = slot_cells / STRIP, left = group_x() * slot_cells;
  const int steps = block.plane.steps, busy_parts = min(parts, steps);

  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, busy_parts * strips) {
    const int part = i >> highest_bit(strips), cell = (i - part * strips) * STRIP;
    if (left + cell >= block.plane.readable_bytes) continue;
    LOCAL int* slot = slots + (IS_CPU_SHAPE ? 0 : part) * SCALE_ROWS * slot_cells + cell;
    const int begin = steps * part / busy_parts, count = steps * (part + 1) / busy_parts - begin;
    const int x = left + cell, y = tables[block.plane.first_rows + block.index] + 2 * begin;
    GLOBAL const int4* weights = weights_of(block, tables) + begin;
    // Were the sums to meet before they are stored, they would take twice the registers.
    if (is_whole_strip(block.plane, x)) {
      put_in_slot(slot, slot_cells, part, sum_whole_strip(source, block.plane, bits, x, y, weights, count));
    } else {
      put_in_slot(slot, slot_cells, part, sum_any_strip(source, block.plane, bits, x, y, weights, count));
    }
  }
  sync_group();

  FOR_EACH_IN_GROUP (strip, strips) {
    const int cell = strip * STRIP;
    if (left + cell >= block.plane.readable_bytes) continue;
    ColumnSums sums = no_column_sums();
    KEEP_LOOP for (int part = 0; part < (IS_CPU_SHAPE ? 1 : busy_parts); ++part) {
      FOR_EACH_SUM(i)
      sums.row[i] += load_local_words(slots + ((part * SCALE_ROWS + i % SCALE_ROWS) * slot_cells) + cell +
                                      i / SCALE_ROWS * SPAN);
    }
    sums = to_cells(sums, scaling.from_type, block.plane);
    FOR_EACH_STRIP_SPAN(s)
    store_quads((GLOBAL int4*)cells + group_y() * pitch + left + cell + s * SPAN, sums.row + s * SCALE_ROWS);
  }
}

/// The sum of one item's parts for each row, shifted right by at most 32, which the sign survives.
FUNCTION Quad total_of(LOCAL const ulong* slots, int parts, int count, ulong rounding, int shift) {
  ulong sums[SCALE_ROWS] = {0};
  for (int part = 0; part < parts; ++part)
    FOR_EACH_BLOCK_ROW(r) sums[r] += slots[r * SHRINK_ITEMS + part * count];
  int rows[SCALE_ROWS];
  FOR_EACH_BLOCK_ROW(r) rows[r] = (int)((sums[r] + rounding) >> shift);
  return quad_from(rows);
}

/// `parts` divides a quarter of SHRINK_ITEMS, so a group has whole pixels of four channels.
KERNEL shrink_across(GLOBAL const int* cells, int pitch, Scaling scaling, GLOBAL const int* tables,
                     int first_block, int parts, GLOBAL uchar* target) {
  GROUP_SHARED ulong slots[SCALE_ROWS * SHRINK_ITEMS];
  const Block block = block_of_group(&scaling, first_block + group_y(), 1);
  const ScaledPlane plane = block.plane;
  const int share = SHRINK_ITEMS / parts, first = group_x() * share;
  const int count = clamp(plane.width * plane.channels - first, 0, share);

  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, count * parts) {
    const int sample = first + i % count, x = sample / plane.channels;
    GLOBAL const int4* taps = (GLOBAL const int4*)cells + group_y() * pitch +
                              cell_of(plane, tables[plane.first_taps + x], sample % plane.channels);
    ulong sums[SCALE_ROWS] = {0};
    PRAGMA(unroll 2)
    for (int group = i / count; group * TAP_GROUP < plane.taps; group += parts) {
      const Quad weights =
          quad_of(((GLOBAL const int4*)(tables + plane.tap_weights))[group * plane.width + x]);
      UNROLL
      for (int tap = 0; tap < TAP_GROUP; ++tap) {
        const Quad cell = quad_of(taps[min(group * TAP_GROUP + tap, plane.taps - 1) * plane.from.step]);
        FOR_EACH_BLOCK_ROW(r) sums[r] += wide_product(part_of(cell, r), part_of(weights, tap));
      }
    }
    FOR_EACH_BLOCK_ROW(r) slots[r * SHRINK_ITEMS + i] = sums[r];
  }
  sync_group();

  const int shift = across_shift(scaling, plane.across_bits), to_cover = plane.across_bits - ACROSS_BITS + 1;
  FOR_EACH_IN_GROUP (i, count) {
    const int channel = (first + i) % plane.channels;
    const Quad samples = scaling.alpha.bits == 0
                             ? total_of(slots + i, parts, count, (ulong)1 << (shift - 1), shift)
                             : divided(total_of(slots + i, parts, count, 0, to_cover),
                                       total_of(slots + i - channel + alpha_channel(scaling.alpha.bits),
                                                parts, count, 0, to_cover),
                                       channel, scaling.largest, scaling.alpha);
    store_block_column(target, scaling, block, (first + i) / plane.channels, channel, samples, false);
  }
}
