#pragma once

#include "arguments/count.h"

/// A curve is BINS heights up to FULL_HEIGHT, then whether over 1% lies at or beyond each bin.
enum { FULL_HEIGHT = 4096, CURVE_PITCH = BINS + 2 };

/// The panel's size and look. Colours are R, G, B from the lowest byte up.
typedef struct {
  int width;
  int height;
  int opacity;   ///< Of the panel's background, 0..255.
  int unit;      ///< The width of a line, in pixels.
  int channels;  ///< With none, it is a bar of the first colour.
  int colors[3];
} Chart;
