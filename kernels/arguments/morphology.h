#pragma once

#include "arguments/rows.h"

/// A tile has TILE_ROWS of MORPHOLOGY_BYTES, with the radius on both sides rounded up to a chunk.
enum { MORPHOLOGY_BYTES = 1024, MOST_PASSES = 34 };

/// It takes the greatest of the last pass's result, at its own place and `spacing` to either side, and of the
/// source's rows that `reach` is the first to include.
typedef struct {
  int reach;
  int spacing;
} Pass;

/// A shape.
typedef struct {
  int radius;
  int count;
  Pass each[MOST_PASSES];
} Passes;

typedef struct {
  int inverts;  ///< -1 to erode, which is to dilate the negative. Else 0.
  int sign;     ///< Unless it is 0, the result is this times its difference from the other plane.
} Dilation;
