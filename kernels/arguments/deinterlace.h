#pragma once

#include "arguments/sample_grid.h"

/// The same samples of three frames in a row, and of a target. Each element is one sample.
typedef struct {
  SampleGrid past;
  SampleGrid now;
  SampleGrid future;
  SampleGrid to;
  int sample_type;
  int are_dense;    ///< Whether all four have vector accesses.
  int forced_bits;  ///< For each four samples in turn, a byte that is set in them.
  int parity;       ///< Of the rows that are kept.
  int is_second;    ///< Whether those are the later field of their frame.
  int is_alone;     ///< Whether there is neither past nor future.
} FieldFilling;
