// The Gaussian blur of 8-bit samples, with a radius on both axes. Both passes keep every bit, and the border
// reflects.
//
//   bool blur_bytes(room, source, target, tiling, area, gaussian, table, opaque_bits, forced_bits, box)
//
// The whole group calls it to make an area of the target, with `forced_bits` set in each word. It gives up,
// with false, if a word of the source that it reads lacks any of `opaque_bits`. On a GPU, `box` may be
// the number of pixels, from 3 to 4095, of a window whose weights are all 1. Otherwise it is the constant 0.
#pragma once

#include "arguments/gaussian.h"
#include "common/rows.h"

enum { GAUSSIAN_CELL_BYTES = 16384, GAUSSIAN_ROWS_READ = 2 * MOST_GAUSSIAN_RADIUS + CPU_GAUSSIAN_ROWS + 4 };

/// A group's local memory.
typedef struct {
  int4 cells[GAUSSIAN_CELL_BYTES / 16];
  uint starts[GAUSSIAN_ROWS_READ];  ///< Of the source's rows, from the radius above the area.
  int has_given_up;
} GaussianRoom;

FUNCTION void find_row_starts(LOCAL GaussianRoom* room, Tiling tiling, Area area, int radius) {
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, tiling.tile_height + 2 * radius + 4)
    room->starts[i] = row_start(tiling.from, reflect(area.top - radius + i, tiling.from.height));
}

/// The last row that `starts` may name.
FUNCTION int last_row_read(Tiling tiling, Area area, int radius) {
  return area.top + tiling.tile_height + radius + 3;
}

#ifdef HAS_THREAD_GROUPS
#include "common/gaussian_gpu.h"
#else
#include "common/gaussian_cpu.h"
#endif
