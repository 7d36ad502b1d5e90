#pragma once

#include "arguments/frame.h"
#include "arguments/rows.h"

enum { AMOUNT_BITS = 12, NO_CHANNEL = -1 };

/// A bit for each pixel of the frame, set where it is filtered. It has an even number of rows, and its rows
/// have a word to spare. Bits beyond the frame are clear.
typedef struct {
  int pitch;    ///< Words. 0 if there is no mask and every pixel is filtered.
  int shift_x;  ///< Log2 of the plane's subsampling.
  int shift_y;
} MaskLayout;

/// Only four channels can have an `alpha`, which is the first or the last, or a `filler`.
typedef struct {
  Tiling tiling;
  int sample_type;
  int alpha;          ///< The channel that weights the others.
  int filler;         ///< The channel that is an `x` byte.
  DeepColor black;    ///< For each channel.
  DeepColor amounts;  ///< Of sharpening, for each of four samples in turn.
  int sharpens;
  MaskLayout mask;
} BlurPlane;

typedef struct {
  ByteRows filtered;
  Area area;  ///< That is written.
  int is_in_place;
} Amending;

/// A rectangle inside the frame: x in the low half of each number, and y in the high one.
typedef struct {
  int first;
  int beyond;
} MarkedRegion;

enum { REGIONS_AT_ONCE = 56 };
typedef struct {
  int count;
  MarkedRegion each[REGIONS_AT_ONCE];
} Regions;

/// Band `b` has the rows from `origin + ceil(b * size / 2^shift)`.
typedef struct {
  int origin;
  int size;
  int shift;
  int reflects;  ///< Else rows outside the plane are left out.
  int pitch;     ///< Ints from one band's sums to the next's.
} Bands;

/// A box's tile holds BOX_SAMPLES of a row, with its radius and one more pixel on both sides, rounded up
/// to 16. Its top is a multiple of BOX_BAND, and so is the height of the bands that start its sums.
enum { BOX_SAMPLES = 3072, BOX_BAND = 16 };

/// A tile of pixelation has up to PIXELATED_SAMPLES in a row; with the blocks at its sides, twice as many.
enum { PIXELATED_SAMPLES = 2048 };

/// A median's tile has TILE_ROWS, and holds MEDIAN_BYTES. Its rows have a margin on both sides that exceeds
/// the radius and is a multiple of MEDIAN_MARGIN.
enum { MEDIAN_BYTES = 19456, MEDIAN_MARGIN = 32 };

/// On a GPU, a median with a radius above MOST_NETWORK_RADIUS has tiles of LARGE_MEDIAN_ROWS. Their rows hold
/// LARGE_MEDIAN_BYTES, with a word and twice MOST_MEDIAN_WORDS pixels to spare.
enum { MOST_NETWORK_RADIUS = 2, LARGE_MEDIAN_ROWS = 16, LARGE_MEDIAN_BYTES = 512, MOST_MEDIAN_WORDS = 8 };

typedef struct {
  int x;
  int y;
} Radii;
