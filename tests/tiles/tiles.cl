// Each group loads one tile of common/tile.h and copies all its cells out, as ints, for tile_test.cpp.
#include "common/tile.h"

enum { MOST_CELLS = TILE_CELLS(48, 24, 17) };

#define tile_of_group(width, height, halo, border, fill) \
  tile_around(group_x() * width, group_y() * height, width, height, halo, border, fill)

#define copy_of_group(copies, tile) (copies + (group_y() * groups_x() + group_x()) * tile.columns * tile.rows)

KERNEL copy_level_tiles(GLOBAL const uchar* source, FrameLayout from, Weighing weighing, int width,
                        int height, int halo, int border, int fill, GLOBAL int* copies) {
  GROUP_SHARED ByteLanes cells[MOST_CELLS / SPAN];
  const Tile tile = tile_of_group(width, height, halo, border, fill);
  load_level_tile(cells, tile, source, from, weighing);
  FOR_EACH_IN_GROUP (span, tile.columns * tile.rows / SPAN) {
    store_words((GLOBAL uchar*)(copy_of_group(copies, tile) + span * SPAN),
                load_local_bytes((LOCAL const uchar*)cells + span * SPAN), true);
  }
}

KERNEL copy_element_tiles(GLOBAL const uchar* source, SampleGrid from, int sample_type, int width, int height,
                          int halo, int border, int fill, GLOBAL int* copies) {
  GROUP_SHARED int cells[MOST_CELLS];
  const Tile tile = tile_of_group(width, height, halo, border, fill);
  load_element_tile(cells, tile, source, from, sample_type);
  FOR_EACH_IN_GROUP (cell, tile.columns * tile.rows) copy_of_group(copies, tile)[cell] = cells[cell];
}
