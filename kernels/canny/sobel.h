// Sobel's gradients of a plane of levels. A thread walks down a span. Each `radius` is a constant.
#pragma once

#include "arguments/canny.h"
#include "canny/lanes_taps.h"

/// Runs `statement` with the operator's `radius` as a constant.
#define WITH_RADIUS(sobel, statement) \
  if (sobel.radius == 1) {            \
    const int radius = 1;             \
    statement;                        \
  } else if (sobel.radius == 2) {     \
    const int radius = 2;             \
    statement;                        \
  } else {                            \
    const int radius = 3;             \
    statement;                        \
  }

/// The weights, a byte for each distance from the centre: 2 1, 6 4 1, and 20 15 6 1.
FUNCTION int smoothing(const int radius, const int offset) {
  return (radius == 1 ? 0x0102 : radius == 2 ? 0x010406 : 0x01060f14) >> 8 * max(offset, -offset) & 255;
}

FUNCTION int deriving(const int radius, const int offset) {
  const int weight = (radius == 1   ? 0x0100
                      : radius == 2 ? 0x010200
                                    : 0x01040500) >>
                         8 * max(offset, -offset) &
                     255;
  return offset < 0 ? -weight : weight;
}

typedef struct {
  Lanes x;
  Lanes y;
} Gradient;

typedef struct {
  GLOBAL const uchar* levels;
  Surround surround;
  Gradient pending[2 * MAX_SOBEL_RADIUS];  ///< The sums so far of the next rows.
} SobelWalk;

FUNCTION Lanes sixteenth_to_even(Lanes value) { return (value + 7 + (value >> 4 & 1)) >> 4; }

FUNCTION Gradient narrowed(Gradient sums) {
  const Gradient shorts = {from_shorts(to_shorts(sums.x)), from_shorts(to_shorts(sums.y))};
  return shorts;
}

/// Row `y`'s gradient, if the calls before were for the rows above it.
FUNCTION Gradient step_down_to(SobelWalk* walk, CannyPlanes planes, int y, const int radius) {
  int smooth[TAPS], derive[TAPS];
  UNROLL
  for (int i = 0; i < TAPS; ++i) {
    smooth[i] = smoothing(radius, i - TAP_RADIUS);
    derive[i] = deriving(radius, i - TAP_RADIUS);
  }
  const Taps taps =
      load_taps(walk->levels + clamp(y + radius, 0, planes.height - 1) * planes.pitch, walk->surround);
  const Lanes smoothed = weigh_taps(taps, smooth), slope = weigh_taps(taps, derive);

  Gradient gradient = {walk->pending[0].x + slope, walk->pending[0].y + smoothed};
  UNROLL
  for (int i = 1; i < 2 * MAX_SOBEL_RADIUS; ++i) {
    if (i >= 2 * radius) continue;
    walk->pending[i - 1].x = walk->pending[i].x + slope * smoothing(radius, radius - i);
    walk->pending[i - 1].y = walk->pending[i].y + smoothed * deriving(radius, radius - i);
  }
  walk->pending[2 * radius - 1].x = slope;
  walk->pending[2 * radius - 1].y = -smoothed;
  if (IS_CPU_SHAPE && radius < 3) {  // These sums fit in 16 bits, and so in half the registers.
    gradient = narrowed(gradient);
    UNROLL
    for (int i = 0; i < 2 * MAX_SOBEL_RADIUS; ++i) walk->pending[i] = narrowed(walk->pending[i]);
  }
  if (radius == 3) {
    gradient.x = sixteenth_to_even(gradient.x);
    gradient.y = sixteenth_to_even(gradient.y);
  }
  return gradient;
}

/// Ready for row `top` of the span from column `x`.
FUNCTION void start_walk(SobelWalk* walk, GLOBAL const uchar* levels, CannyPlanes planes, int x, int top,
                         const int radius) {
  walk->levels = levels;
  walk->surround = surround_of(x, planes.width);
  UNROLL
  for (int i = 0; i < 2 * MAX_SOBEL_RADIUS; ++i) walk->pending[i].x = walk->pending[i].y = 0;
  UNROLL_ON_GPU for (int i = -2 * radius; i < 0; ++i) step_down_to(walk, planes, top + i, radius);
}

FUNCTION Lanes magnitude_of(Gradient gradient, bool squared) {
  if (squared) return gradient.x * gradient.x + gradient.y * gradient.y;
  return absolute(gradient.x) + absolute(gradient.y);
}
