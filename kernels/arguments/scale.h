#pragma once

#include "arguments/sample_grid.h"

/// Target rows are made in blocks of SCALE_ROWS. A tile holds SCALE_CELLS bytes' worth of a source row.
enum { SCALE_ROWS = 4, SCALE_CELLS = 1024, MAX_PLANES = 4 };

/// What the passes over a strong shrinking share out in one group.
enum { SHRINK_SPANS = 32, GPU_SHRINK_PARTS = 8, SHRINK_ITEMS = 256 };

/// Sums down the columns are kept on a scale of 16 bits. Weights across have at least ACROSS_BITS after the
/// point.
enum { ACROSS_BITS = 14 };

/// Sample `c` of pixel (x, y) is at byte `offset + y * stride + x * step + c * channel_step`.
typedef struct {
  unsigned offset;
  unsigned stride;
  int step;
  int channel_step;
} Interleaving;

/// Channels that are scaled together. The tables are at so many ints into one buffer.
typedef struct {
  Interleaving from;  ///< Its offset is `skew` bytes before the first sample.
  Interleaving to;
  int skew;
  int readable_bytes;  ///< Of a source row, from that offset.
  int is_aligned;      ///< Whether source rows start on words.
  int channels;
  int width;  ///< Of the target.
  int height;
  int tile_width;
  int steps;        ///< For each block of rows. A step takes two source rows.
  int row_pairs;    ///< For each step, its rows in the two halves of an int.
  int row_weights;  ///< For each step and target row, two weights likewise.
  int down_shift;   ///< From sums of those to a scale of 16 bits.
  int taps;         ///< For each target column.
  int first_taps;   ///< For each target column, a source column. They never decrease.
  int tap_weights;  ///< For each tap, a weight for each target column.
  int across_bits;  ///< After the point, of those.
} ScaledPlane;

typedef struct {
  int from_type;
  int sample_mask;  ///< The bits of a source word that count.
  int to_type;
  int largest;   ///< Of a target sample.
  int filler;    ///< The channel that is an `x` byte, or -1.
  int in_words;  ///< Whether pixels of four bytes lie on words in both frames.
  ScaledPlane plane[MAX_PLANES];
} Scaling;

/// One grid of a frame, and the part of it that is not filled.
typedef struct {
  SampleGrid grid;
  int fill;
  int left;
  int top;
  int right;
  int bottom;
} BarredGrid;

typedef struct {
  int count;
  int sample_type;
  BarredGrid grid[MAX_PLANES];
} Bars;
