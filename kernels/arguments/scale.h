#pragma once

#include "arguments/alpha.h"
#include "arguments/sample_grid.h"

/// Target rows are made in blocks of SCALE_ROWS. A tile holds SCALE_CELLS bytes' worth of a source row.
enum { SCALE_ROWS = 4, SCALE_CELLS = 1024, MAX_PLANES = 4 };

/// The bytes of a row that one thread sums down.
enum { GPU_STRIP = 8, CPU_STRIP = 16 };

/// The threads of a group, and the groups that a GPU's compute unit runs at once.
enum { SCALE_THREADS = 128, SCALE_GROUPS_PER_UNIT = 6 };

/// The steps of all the blocks that a group of scale_tiles makes.
enum { MOST_GROUP_STEPS = 110 };

/// What a group of shrink_across shares out.
enum { SHRINK_ITEMS = 128 };

/// Sums down the columns are kept on a scale of 16 bits. Weights across have at least ACROSS_BITS after the
/// point.
enum { ACROSS_BITS = 14, TAP_GROUP = 4 };

/// Sample `c` of pixel (x, y) is at byte `offset + y * stride + x * step + c * channel_step`.
typedef struct {
  unsigned offset;
  unsigned stride;
  int step;
  int channel_step;
} Interleaving;

/// How a target allows its samples to be stored: one by one in any way, as aligned shorts, four bytes at a
/// time, or as pixels of four bytes that lie on words in the source too.
enum { STORE_ANY, STORE_SHORTS, STORE_WORDS, STORE_PIXELS };

/// Channels that are scaled together. The tables are at so many ints into one buffer.
typedef struct {
  Interleaving from;  ///< Its offset is `skew` bytes before the first sample.
  Interleaving to;
  int skew;
  int readable_bytes;  ///< Of a source row, from that offset.
  int alignment;       ///< Of the source's rows: 8 or 4.
  int channels;
  int stores;
  int width;  ///< Of the target.
  int height;
  int last_row;     ///< Of the source.
  int first_group;  ///< The planes' rows of groups are numbered in one sequence.
  int tile_width;
  int steps;         ///< For each block. A step takes the next two source rows.
  int first_rows;    ///< For each block, a source row.
  int step_weights;  ///< For each step and row of its block, two weights in the halves of an int.
  int down_shift;    ///< From sums down the columns to a scale of 16 bits.
  int taps;          ///< For each target column.
  int first_taps;    ///< For each target column, a source column. They never decrease.
  int tap_weights;   ///< For each TAP_GROUP of taps, so many weights for each target column.
  int across_bits;   ///< After the point, of those.
} ScaledPlane;

/// For one plane whose pixels are words that hold their alpha. Otherwise `bits` is 0.
typedef struct {
  int bits;
  int black;  ///< A clear pixel, with a byte for each channel. It serves any other alpha too.
} AlphaInPixel;

typedef struct {
  AlphaInPixel alpha;
  int from_type;
  int sample_mask;  ///< The bits of a source word that count.
  int to_type;
  int largest;  ///< Of a target sample.
  int filler;   ///< The channel that is an `x` byte, or -1.
  ScaledPlane plane[MAX_PLANES];
} Scaling;

/// A group weighs up to WEIGHTED_COLUMNS of one block at once, from WEIGHTED_CELLS source columns at a time.
enum { WEIGHTED_COLUMNS = 64, WEIGHTED_CELLS = 128 };

/// How one plane's channels are weighted by any other alpha.
typedef struct {
  Alphas alphas;
  int own_alpha;  ///< The plane's channel that is alpha, or else 3.
  int columns;    ///< That a group weighs at once.

} Weighting;

/// For `nearest` within one format.
typedef struct {
  int columns;  ///< Where a table has a source column for each of the target's,
  int rows;     ///< and a source row.
  int kept_bits;
  int forced_bits;
} Picking;

/// `right` and `bottom` are just outside it.
typedef struct {
  int left;
  int top;
  int right;
  int bottom;
} Window;

typedef struct {
  SampleGrid grid;
  int fill;
  Window picture;  ///< What is not filled.
} BarredGrid;

typedef struct {
  int count;
  int sample_type;
  BarredGrid grid[MAX_PLANES];
} Bars;

/// One plane of one picture in a batch.
typedef struct {
  int slot;
  unsigned distance_low;  ///< From the slot's buffer to the source's, where a device has one address space.
  unsigned distance_high;
  int is_for_frame;  ///< Otherwise its target is the atlas.
  int tables;        ///< Where its own begin.
  int tiles;
  int groups;
  int blocks;  ///< That each group makes.
  AlphaInPixel alpha;
  int from_type;
  int sample_mask;
  int to_type;
  int largest;
  int filler;
  ScaledPlane plane;
} BatchedPlane;
