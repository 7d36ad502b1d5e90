#pragma once

/// A block has 8 x 8 pixels, and a group takes a square of so many blocks a side.
enum { AREA_BLOCK = 8, AREA_TILE = 16 };

/// The words of a block. Pixel (x, y) is bit `8 y + x` of the first. In each of the last ones, a pixel has
/// one bit of its piece's number. Those that no piece needs are stale.
enum {
  BLOCK_PIXELS,
  BLOCK_PIECES,
  BLOCK_NUMBERS,
  NUMBER_BITS = 5,
  BLOCK_WORDS = BLOCK_NUMBERS + NUMBER_BITS
};

/// Blocks lie in rows, inside a border of empty ones, with a plane for each word. Piece `n` of a block has
/// the label `n * blocks + block`.
typedef struct {
  int columns;
  int rows;
  int blocks;  ///< With the border.
  int joins_corners;
  int sharing;  ///< Log2 of the threads that share a block, from 0 to 2. Small frames need that to keep a GPU
                ///< busy.
} BlockGrid;

/// A pixel's order is `MOST_ORDER - (y << 14 | x)`, so that the greatest is first in reading order.
enum { ORDER_BITS = 28, MOST_ORDER = (1 << ORDER_BITS) - 1 };

/// What is measured of an area. Each reach is a greatest value: of `MOST_ORDER - x`, `MOST_ORDER - y`, x and
/// y. Each sum has a low and a high word.
typedef struct {
  unsigned area;
  unsigned order;  ///< Of its first pixel.
  unsigned reach[4];
  unsigned sums[4];  ///< Of x, and of y.
} AreaRecord;

/// The records follow this.
typedef struct {
  unsigned count;  ///< Of the areas whose size is allowed.
  unsigned kept;
} AreaCounts;
