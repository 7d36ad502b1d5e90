// A group keeps the cells of one tile in local memory, and sums them across.
#pragma once

#include "scale/across.h"

FUNCTION void store_cells(LOCAL int4* cells, ColumnSums sums, int from_type, ScaledPlane plane,
                          LOCAL int* is_translucent) {
  if (sums.is_translucent) raise_in_group(is_translucent, true);
  sums = to_cells(sums, from_type, plane);
  FOR_EACH_STRIP_SPAN(s) store_local_quads(cells + s * SPAN, sums.row + s * SCALE_ROWS);
}

/// For a whole strip from row `y`, whose first steps are loaded already.
FUNCTION void make_cells(LOCAL int4* cells, Strip* strips, const bool is_deep, GLOBAL const uchar* source,
                         Scaling scaling, ScaledPlane plane, int x, int y, LOCAL const int4* weights,
                         LOCAL int* is_translucent) {
  const int from_type = is_deep ? scaling.from_type : SAMPLE_8;
  const WordBits bits = {is_deep ? scaling.sample_mask : -1, scaling.alpha.bits};
  ColumnSums sums = no_column_sums();
  KEEP_LOOP for (int left = plane.steps;;) {
    FOR_EACH_STEP(i, left)
    add_step(&sums, strips[2 * i], strips[2 * i + 1], bits, weights[i]);
    left -= STEPS_IN_FLIGHT;
    if (left <= 0) break;
    weights += STEPS_IN_FLIGHT;
    y += 2 * STEPS_IN_FLIGHT;
    load_steps(strips, source, plane, x, y, left);
  }
  store_cells(cells, sums, from_type, plane, is_translucent);
}

/// A processor does not foresee accesses to so many rows.
FUNCTION void prefetch_rows(GLOBAL const uchar* data, Interleaving frame, int x, int y, int bytes, int rows) {
  for (int row = y; row < y + (IS_CPU_SHAPE ? rows : 0); ++row) {
    for (int at = x; at < x + bytes; at += 64) prefetch_byte(data, frame.offset + row * frame.stride + at);
  }
}

/// A tile starts up to 7 cells early, and ends late.
#define TILE_ROOM PADDED(SCALE_CELLS + 16)

typedef struct {
  int4 cells[TILE_ROOM];
  int4 weights[MOST_GROUP_STEPS];
  int is_translucent;  ///< Whether any of the group's tiles so far is.
} TileRoom;

/// A group makes `tile_width` columns of so many `blocks`. A GPU's thread asks for the next block's rows
/// before it sums across.
FUNCTION void make_tiles(LOCAL TileRoom* room, GLOBAL const uchar* source, GLOBAL uchar* target,
                         GLOBAL const int* tables, Scaling scaling, Block block, int blocks, int column) {
  LOCAL int4 *cells = room->cells, *weights = room->weights;
  const ScaledPlane plane = block.plane;
  GLOBAL const int* first_taps = tables + plane.first_taps;
  const int left = min(column * plane.tile_width, plane.width),
            columns = min(plane.tile_width, plane.width - left);
  const int count = columns > 0 ? min(blocks, (plane.height + SCALE_ROWS - 1) / SCALE_ROWS - block.index) : 0;
  const int begin = cell_of(plane, first_taps[min(left, plane.width - 1)], 0) & ~7;
  const int end = min(cell_of(plane, first_taps[left + columns - 1] + plane.taps, 0), plane.readable_bytes);
  int y = tables[plane.first_rows + block.index];
  FOR_EACH_IN_GROUP (i, count * plane.steps) weights[i] = weights_of(block, tables)[i];
  if (member() == 0) room->is_translucent = false;

  const WordBits bits = {scaling.sample_mask, scaling.alpha.bits};
  const TilePart tile = {cells, begin, left, columns};
  const int own_x = begin + member() * STRIP;
  const bool loads_ahead = !IS_CPU_SHAPE && own_x < end && is_whole_strip(plane, own_x);
  Strip strips[2 * STEPS_IN_FLIGHT];
  if (loads_ahead) load_steps(strips, source, plane, own_x, y, plane.steps);
  KEEP_LOOP for (int done = 0; done < count; ++done, ++block.index) {
    const int next_y = tables[plane.first_rows + block.index + 1];
    prefetch_rows(target, plane.to, left * plane.to.step, block.index * SCALE_ROWS, columns * plane.to.step,
                  SCALE_ROWS);
    sync_group();
    KEEP_LOOP for (int x = own_x; x < end; x += members() * STRIP) {
      LOCAL int4* own = cells + PADDED(x - begin);
      if (!is_whole_strip(plane, x)) {
        store_cells(own, sum_any_strip(source, plane, bits, x, y, weights_of(block, tables), plane.steps),
                    scaling.from_type, plane, &room->is_translucent);
        continue;
      }
      if (!loads_ahead || x != own_x) load_steps(strips, source, plane, x, y, plane.steps);
      if (scaling.from_type == SAMPLE_8) {
        make_cells(own, strips, false, source, scaling, plane, x, y, weights + done * plane.steps,
                   &room->is_translucent);
      } else {
        make_cells(own, strips, true, source, scaling, plane, x, y, weights + done * plane.steps,
                   &room->is_translucent);
      }
    }
    y = next_y;
    if (loads_ahead && done + 1 < count) load_steps(strips, source, plane, own_x, y, plane.steps);
    sync_group();
    make_target(tile, target, scaling, tables, block, bits.alpha_bits != 0 && room->is_translucent);
  }
}
