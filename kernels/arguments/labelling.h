#pragma once

/// A block has 8 x 8 pixels, and a group takes a square of so many blocks a side.
enum { AREA_BLOCK = 8, AREA_TILE = 16 };

/// Blocks lie in rows, inside a border of empty ones. Piece `n` of a block has the label `n * blocks +
/// block`.
typedef struct {
  int columns;
  int rows;
  int blocks;  ///< With the border.
  int joins_corners;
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
