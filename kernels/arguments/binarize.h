#pragma once

/// The sums of an adaptive threshold run down strips of SUM_ROWS rows, then across tiles of SUM_COLUMNS.
/// Those include the radius and one more pixel on each side, rounded up to 16.
enum { SUM_ROWS = 16, SUM_COLUMNS = 896 };

typedef struct {
  int is_picked;  ///< The threshold is on the device.
  int threshold;
  int above;  ///< The levels that are written, in the target's range.
  int below;
} Comparison;

typedef struct {
  int radius;
  int offset;
  int pitch;       ///< Of the strips' sums, in elements.
  int tile_width;  ///< The columns that a group makes.
} Blocks;
