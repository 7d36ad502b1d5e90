#pragma once

/// The pixels that a group makes, in each shape.
enum { GPU_MOSAIC_COLUMNS = 128, GPU_MOSAIC_ROWS = 32, CPU_MOSAIC_COLUMNS = 256, CPU_MOSAIC_ROWS = 16 };

/// A corrected sample loses so many of its DEEP_INPUT_BITS, which leaves room for the filters' sums.
enum { MOSAIC_HEADROOM = 6 };

/// A sample becomes `min(min(sample - black, limit) * gain, top)`.
typedef struct {
  int limit;
  int gain;
} Correction;

typedef struct {
  int sample_type;
  int green_first;  ///< Whether the first sample is green.
  int red_row;      ///< The parity of the rows with red in them.
  int is_malvar;
  int is_corrected;
  int black;
  int top;
  Correction green;
  Correction red;
  Correction blue;
  int fraction_bits;  ///< Of a cell, beyond the target's depth.
} Mosaic;
