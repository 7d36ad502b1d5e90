#pragma once

#include "arguments/count.h"

/// Bits after the point.
enum { END_BITS = 12, SMOOTHING_BITS = 16, EXPONENT_BITS = 24, TILE_POSITION_BITS = 25 };

/// The rows that a thread of map_bytes takes.
enum { MAPPED_ROWS = 4 };

/// Sample values, with END_BITS.
typedef struct {
  int black;
  int white;
} Ends;

/// Where a format's black is and how far its white lies above, on the scale of DEEP_INPUT_BITS.
typedef struct {
  int black;
  int span;
} LevelRange;

/// A curve is a table with an entry on that scale for each sample value.
typedef struct {
  int is_counted;  ///< Whether the ends come from the frame. The given ones then stand in if they meet.
  Ends given;
  unsigned pixels;
  unsigned clipped;  ///< At each end.
  int skips_zero;    ///< Then those two follow from the count, and from `clip`.
  int clip;          ///< In hundred-millionths.
  int smoothing;
  int exponent;
  int bits;
  LevelRange range;
} Curve;

/// For rows of words. Mapped bytes go through a curve; the others stay, or are forced.
typedef struct {
  int mapped_bits;
  int forced_bits;
} ByteMapping;

/// A frame cut into tiles x tiles, which reach past its far edges into its reflection.
typedef struct {
  int tiles;
  int width;  ///< Of one.
  int height;
  int per_column;  ///< Their reciprocals, with TILE_POSITION_BITS.
  int per_row;
  int limit;       ///< The most that a bin keeps.
  int is_limited;  ///< Whether the plane holds limited-range samples, and not levels.
} ClaheTiles;
