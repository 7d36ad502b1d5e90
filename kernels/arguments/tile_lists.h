// A table that lists, for each tile of a frame that has any, the items that are drawn there. Its words hold
// the items themselves, links and tiles. A link is the place of an item and that of the next link, or 0. A
// tile is `x | y << 16` of its corner and the place of its first link, whose item is the lowest.
#pragma once

enum { LISTED_TILE_WIDTH = 128, LISTED_TILE_HEIGHT = 32 };

typedef struct {
  int first_tile;  ///< Its place in the table.
  int tiles;
} ListedTiles;

/// Right and bottom are outside it.
typedef struct {
  int left;
  int top;
  int right;
  int bottom;
} Bounds;
