#pragma once

/// The pixels that a group makes, in each shape. For a deep target it makes half the rows.
enum { GPU_MOSAIC_COLUMNS = 128, GPU_MOSAIC_ROWS = 24, CPU_MOSAIC_COLUMNS = 384, CPU_MOSAIC_ROWS = 16 };

/// The filters' sums of so many bits fit in Shorts. An 8-bit target takes one such digit of each corrected
/// sample, and a deep one two.
enum { DIGIT_BITS = 10 };

/// A sample becomes `min(min(sample - black, limit) * gain, top)`, on the scale of DEEP_INPUT_BITS.
typedef struct {
  int limit;
  int gain;
} Correction;

typedef struct {
  int sample_type;
  int green_first;  ///< Whether the first sample is green.
  int is_malvar;
  int is_corrected;
  int black;
  int top;
  Correction green;
  Correction of_even_rows;  ///< Red or blue.
  Correction of_odd_rows;
} Mosaic;
