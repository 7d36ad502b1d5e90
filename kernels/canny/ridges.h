// Gradients in local memory, a cell for each pixel, and their ridges.
//
// Each shape has its own cells, and gives:
//   describe_strip    fills the cells of one strip of the span from column `x`; outside the frame they are 0
//   ridges_of_strip   finds the ridges in the cells of one strip
#pragma once

#include "canny/blocks.h"
#include "canny/sobel.h"

/// The cells around a group's blocks: a row more above and below, and GRADIENT_MARGIN to the left.
#define GRADIENT_COLUMNS (IS_CPU_SHAPE ? CPU_GRADIENT_COLUMNS : GPU_GRADIENT_COLUMNS)
#define OWN_COLUMNS (IS_CPU_SHAPE ? CPU_OWN_COLUMNS : GPU_OWN_COLUMNS)
#define STRIPS (IS_CPU_SHAPE ? 1 : STAGED_STRIPS)
enum { GRADIENT_ROWS = BLOCK_HEIGHT + 2, GRADIENT_MARGIN = 4 };

enum { ACROSS, DOWN, RISING_DIAGONAL, FALLING_DIAGONAL };

FUNCTION Lanes direction_of(Gradient gradient) {
  const Lanes across = absolute(gradient.x), down = absolute(gradient.y) << 15;
  const Lanes shallow = across * 13573;  // tan(22.5 degrees) << 15
  const Lanes diagonal = pick((gradient.x ^ gradient.y) < 0, RISING_DIAGONAL, FALLING_DIAGONAL);
  return pick(down < shallow, ACROSS, pick(down > shallow + (across << 16), DOWN, diagonal));
}

typedef struct {
  Lanes left;
  Lanes centre;
  Lanes right;
  Lanes direction;
} Magnitudes;

/// What a magnitude must exceed to be the ridge along its gradient.
FUNCTION Lanes ridge_limit(Magnitudes up, Magnitudes row, Magnitudes down) {
  const Lanes straight =
      pick(row.direction == ACROSS, max(row.left, row.right - 1), max(up.centre, down.centre - 1));
  const Lanes diagonal =
      pick(row.direction == RISING_DIAGONAL, max(up.right, down.left), max(up.left, down.right));
  return pick(row.direction <= DOWN, straight, diagonal);
}

/// A bit for each of a strip's rows, from bit 1 up: Oclgrind 21.10 makes 255 of a lane that picks 1.
typedef struct {
  Lanes candidates;
  Lanes strong;
} RidgeColumns;

#ifdef HAS_THREAD_GROUPS
#include "canny/ridges_gpu.h"
#else
#include "canny/ridges_cpu.h"
#endif

/// Keeps the ridges of a strip of one span, from row `first` of its blocks.
FUNCTION void thin_strip(LOCAL Ridges* blocks, LOCAL const int* cells, int first, bool squared,
                         Thresholds thresholds) {
  const RidgeColumns found = ridges_of_strip(cells + first * GRADIENT_COLUMNS, squared, thresholds);
  int c[SPAN], s[SPAN];
  from_lanes(found.candidates >> 1 << first, c);
  from_lanes(found.strong >> 1 << first, s);
  UNROLL
  for (int i = 0; i < SPAN; i += BLOCK_WIDTH) {
    blocks[i / BLOCK_WIDTH].candidates = join_columns(c[i], c[i + 1], c[i + 2], c[i + 3]);
    blocks[i / BLOCK_WIDTH].strong = join_columns(s[i], s[i + 1], s[i + 2], s[i + 3]);
  }
}
