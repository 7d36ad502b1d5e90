// A rectangle and the halo around it in local memory, for filters that look at neighbours. Outside the frame
// it reflects, without repeating the edge: `c b | a b c`. Cells farther out than the halo are unspecified.
#pragma once

#include "common/border.h"
#include "common/lanes.h"

/// The cells that a tile needs. Across, the halo is rounded up to whole spans.
#define HALO_COLUMNS(halo) (((halo) + SPAN - 1) / SPAN * SPAN)
#define TILE_COLUMNS(width, halo) ((width) + 2 * HALO_COLUMNS(halo))
#define TILE_CELLS(width, height, halo) (TILE_COLUMNS(width, halo) * ((height) + 2 * (halo)))

/// The part of the frame that the cells hold, row after row.
typedef struct {
  int left;
  int top;
  int columns;
  int rows;
  int halo;
  /// A caller may promise that the frame is wider and taller than the halo, which removes code.
  bool frame_exceeds_halo;
} Tile;

/// The rectangle overlaps the frame, and `x` and `width` are multiples of SPAN.
FUNCTION Tile tile_around(int x, int y, int width, int height, int halo) {
  const Tile tile = {x - HALO_COLUMNS(halo), y - halo, TILE_COLUMNS(width, halo),
                     height + 2 * halo,      halo,     false};
  return tile;
}

/// The cell that holds the frame's (x, y).
FUNCTION int cell_at(Tile tile, int x, int y) { return (y - tile.top) * tile.columns + x - tile.left; }

FUNCTION bool exceeds_halo(Tile tile, int size) { return tile.frame_exceeds_halo || size > tile.halo; }

/// The row or column of the frame that stands in for `index`.
FUNCTION int stand_in(Tile tile, int index, int size) {
  return exceeds_halo(tile, size) ? reflect_once(index, size) : reflect(index, size);
}

/// A cell has a constant 1, 2 or 4 `bytes`.
FUNCTION void copy_cell(LOCAL void* cells, const int bytes, int to, int from) {
  if (bytes == 4) ((LOCAL int*)cells)[to] = ((LOCAL int*)cells)[from];
  if (bytes == 2) ((LOCAL short*)cells)[to] = ((LOCAL short*)cells)[from];
  if (bytes == 1) ((LOCAL uchar*)cells)[to] = ((LOCAL uchar*)cells)[from];
}

/// The whole group completes a tile in which each row has been loaded from its stand-in, as far as the
/// frame's sides. It may read the cells afterwards.
FUNCTION void fill_border(LOCAL void* cells, const int bytes, Tile tile, int width) {
  const int right = tile.left + tile.columns;
  sync_group();
  KEEP_LOOP
  FOR_EACH_IN_GROUP (row, tile.left < 0 || right > width ? tile.rows : 0) {
    const int origin = cell_at(tile, 0, tile.top + row);
    UNROLL
    for (int i = 0; i < 2 * tile.halo; ++i) {
      const int x = column_outside(i, tile.halo, width);
      if (x >= tile.left && x < right) copy_cell(cells, bytes, origin + x, origin + stand_in(tile, x, width));
    }
  }
  sync_group();
}
