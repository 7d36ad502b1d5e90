#pragma once

/// Motion is judged in square cells of this many pixels a side.
enum { MOTION_CELL = 4 };
/// A group cleans a square of cells, and looks this far beyond it.
enum { CLEANED_SIDE = 32, CLEANING_HALO = 16 };
/// A cell's luma over its background's is counted in steps of 1 / GAIN_STEPS.
enum { GAIN_STEPS = 64, GAIN_BINS = 256 };

/// What is known of each cell, as planes of words.
enum {
  KNOWN_BACKGROUND,                     ///< Y, U and V about their zeros, with 12 bits after the point.
  KNOWN_SPREAD = KNOWN_BACKGROUND + 3,  ///< The mean distance from that, with as many.
  KNOWN_EVIDENCE,  ///< The milliseconds for which that has been seen, up to the learning time.
  KNOWN_NEWCOMER,  ///< The pixel that covers it,
  KNOWN_STAY,      ///< and for how long that has stood still.
  KNOWN_FORMER,    ///< The opaque pixel that was the background before, or 0.
  KNOWN_PLANES
};

/// Planes of words have `pitch` cells to a row. Those of bytes have a border of CLEANING_HALO too.
typedef struct {
  int columns;
  int rows;
  int pitch;
} CellGrid;

typedef struct {
  int is_fresh;  ///< Nothing is known yet.
  int least;     ///< The least distance that is motion, in 16ths of a level.
  int rate;      ///< The share of a difference that is learnt from this frame, in 2048ths.
  int interval;  ///< Milliseconds since the last frame,
  int learning;  ///< and until a change is background.
} MotionStep;
