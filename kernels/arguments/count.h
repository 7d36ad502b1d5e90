#pragma once

enum { BINS = 256, MAX_CHANNELS = 3 };

/// The rows that a thread of count_words takes, in each shape.
enum { GPU_COUNTED_ROWS = 4, CPU_COUNTED_ROWS = 32 };

/// Which pixels are counted, and as what.
typedef struct {
  int left;  ///< The region; `right` and `bottom` are just outside it.
  int top;
  int right;
  int bottom;
  int skip_transparent;
  int channels;  ///< 1 counts gray levels; 3 counts components after the weighing's matrix.
  int chroma_as_stored;
} Counting;
