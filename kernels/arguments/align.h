#pragma once

#include "arguments/rows.h"
#include "arguments/sample_grid.h"

typedef struct {
  ByteRows from;
  SampleGrid to;  ///< Words, with room for whole spans.
} AlignedPlane;

/// The planes that a frame lacks have no rows.
typedef struct {
  AlignedPlane plane[4];
  int moved_bits;  ///< These come from where a row starts; the others come from the start of that word.
} Aligning;
