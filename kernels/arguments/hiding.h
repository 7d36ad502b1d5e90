#pragma once

#include "arguments/frame.h"
#include "arguments/tile_lists.h"

/// The most cells along a region's side, the bits after the point of their means, and the rows of a thread's
/// strip.
enum { HIDING_CELLS = 5, MEAN_BITS = 6, HIDING_ROWS = 4 };

/// The last column and row of cells reach to the bounds. With no columns, the source shows.
typedef struct {
  Bounds bounds;
  int cell_width;
  int cell_height;
  float slope_across;  ///< The rise from one cell's mean to the next, for each half of a pixel.
  float slope_down;
  int columns;
  int rows;
  int number;  ///< Among the regions that have means.
} HiddenRegion;

/// A cell's mean is the sum of its slices' shares. Those lie by region, row, column, slice and component.
typedef struct {
  ListedTiles listed;
  int first_region;  ///< Where the table has the places of the regions that have means.
  int slices;
  int fills;
  DeepColor color;  ///< Black, unless it is painted.
} Hiding;
