// From a frame to candidate pixels in stages, through working planes. It takes every setting.
#pragma once

#include "canny/blocks.h"
#include "common/border.h"
#include "common/load.h"

#define ROW_PART (IS_CPU_SHAPE ? CPU_ROW_PART : GPU_ROW_PART)
#define ROW_TILE (ROW_PART + 2 * ROW_MARGIN)

FUNCTION Lanes level_span(GLOBAL const uchar* plane, CannyPlanes planes, int x, int y) {
  return load_bytes(plane + y * planes.pitch + x);
}

KERNEL read_luma(GLOBAL const uchar* source, FrameLayout from, Weighing weighing, GLOBAL uchar* luma,
                 CannyPlanes planes) {
  FOR_EACH_PATCH (place, from) {
    const Patch levels = load_levels(source, from, weighing, place);
    FOR_EACH_ROW (r) store_bytes(luma + (place.y[0] + r) * planes.pitch + place.x, levels.row[r]);
  }
}

FUNCTION void blur_down(GLOBAL const uchar* luma, CannyPlanes planes, Gaussian gaussian, const int radius,
                        int left, LOCAL short* sums) {
  int above[MAX_BLUR_RADIUS + 1], below[MAX_BLUR_RADIUS + 1];
  for (int i = 0; i <= radius; ++i) {
    above[i] = reflect(group_y() - i, planes.height);
    below[i] = reflect(group_y() + i, planes.height);
  }
  FOR_EACH_IN_GROUP (span, min((int)ROW_TILE, planes.pitch - left) / SPAN) {
    const int x = left + span * SPAN;
    if (x < 0) continue;
    Lanes sum = level_span(luma, planes, x, above[0]) * (gaussian.weight[0] & 511);
    for (int i = 1; i <= radius; ++i) {
      sum += (level_span(luma, planes, x, above[i]) + level_span(luma, planes, x, below[i])) *
             (gaussian.weight[i] & 511);
    }
    store_local_shorts(sums + span * SPAN, sum - 32768);
  }
}

FUNCTION void blur_across(LOCAL const short* sums, CannyPlanes planes, Gaussian gaussian, const int radius,
                          int left, GLOBAL uchar* blurred) {
  FOR_EACH_IN_GROUP (span, min((int)ROW_PART, planes.pitch - left - ROW_MARGIN) / SPAN) {
    const int i = ROW_MARGIN + span * SPAN;
    Lanes sum = load_local_shorts(sums + i) * gaussian.weight[0] + (256 * 32768 + 32768);
    for (int tap = 1; tap <= radius; ++tap) {
      sum += (load_local_shorts(sums + i - tap) + load_local_shorts(sums + i + tap)) * gaussian.weight[tap];
    }
    store_bytes(blurred + group_y() * planes.pitch + left + i, sum >> 16);
  }
}

/// A group blurs part of one row: down into local memory, then across. The default radius has unrolled loops.
KERNEL blur(GLOBAL const uchar* luma, GLOBAL uchar* blurred, CannyPlanes planes, Gaussian gaussian) {
  GROUP_SHARED short sums[ROW_TILE];
  const int left = group_x() * ROW_PART - ROW_MARGIN, radius = gaussian.radius;
  if (radius == 3) {
    blur_down(luma, planes, gaussian, 3, left, sums);
  } else {
    blur_down(luma, planes, gaussian, radius, left, sums);
  }
  sync_group();
  FOR_EACH_IN_GROUP (i, 2 * radius) {
    const int x = column_outside(i, radius, planes.width);
    if (x >= left && x < left + ROW_TILE) sums[x - left] = sums[reflect(x, planes.width) - left];
  }
  sync_group();
  if (radius == 3) {
    blur_across(sums, planes, gaussian, 3, left, blurred);
  } else {
    blur_across(sums, planes, gaussian, radius, left, blurred);
  }
}

enum { ACROSS, DOWN, RISING_DIAGONAL, FALLING_DIAGONAL };

FUNCTION int magnitude_index(CannyPlanes planes, int x, int y) {
  return (y + 1) * planes.magnitude_pitch + 16 + x;
}

/// Four times the magnitude, plus the gradient's direction.
FUNCTION Lanes describe_gradient(Lanes gx, Lanes gy, bool squared) {
  const Lanes across = absolute(gx), down = absolute(gy) << 15;
  const Lanes shallow = across * 13573;  // tan(22.5 degrees) << 15
  const Lanes diagonal = pick((gx ^ gy) < 0, RISING_DIAGONAL, FALLING_DIAGONAL);
  const Lanes direction = pick(down < shallow, ACROSS, pick(down > shallow + (across << 16), DOWN, diagonal));
  return (squared ? gx * gx + gy * gy : across + absolute(gy)) << 2 | direction;
}

FUNCTION Lanes sixteenth_to_even(Lanes value) { return (value + 7 + (value >> 4 & 1)) >> 4; }

/// The 3 x 3 operator's weights as constants, or any other's from the argument.
#define SMOOTH(tap) (radius == 1 ? 2 - (tap) : sobel.smooth[tap])
#define DERIVE(tap) (radius == 1 ? (tap) : sobel.derive[tap])

FUNCTION void sobel_down(GLOBAL const uchar* blurred, CannyPlanes planes, Sobel sobel, const int radius,
                         int left, LOCAL short* smoothed, LOCAL short* derived) {
  const int y = group_y();
  FOR_EACH_IN_GROUP (span, min((int)ROW_TILE, planes.pitch - left) / SPAN) {
    const int x = left + span * SPAN;
    if (x < 0) continue;
    Lanes smooth = level_span(blurred, planes, x, y) * SMOOTH(0), slope = 0;
    UNROLL
    for (int tap = 1; tap <= radius; ++tap) {
      const Lanes above = level_span(blurred, planes, x, max(y - tap, 0));
      const Lanes below = level_span(blurred, planes, x, min(y + tap, planes.height - 1));
      smooth += (below + above) * SMOOTH(tap);
      slope += (below - above) * DERIVE(tap);
    }
    store_local_shorts(smoothed + span * SPAN, smooth);
    store_local_shorts(derived + span * SPAN, slope);
  }
}

FUNCTION void sobel_across(LOCAL const short* smoothed, LOCAL const short* derived, CannyPlanes planes,
                           Sobel sobel, const int radius, int left, GLOBAL int* gradients) {
  FOR_EACH_IN_GROUP (span, min((int)ROW_PART, planes.pitch - left - ROW_MARGIN) / SPAN) {
    const int i = ROW_MARGIN + span * SPAN;
    Lanes gx = 0, gy = load_local_shorts(derived + i) * SMOOTH(0);
    UNROLL
    for (int tap = 1; tap <= radius; ++tap) {
      gx += (load_local_shorts(smoothed + i + tap) - load_local_shorts(smoothed + i - tap)) * DERIVE(tap);
      gy += (load_local_shorts(derived + i + tap) + load_local_shorts(derived + i - tap)) * SMOOTH(tap);
    }
    if (radius > 1 && sobel.radius == 3) {
      gx = sixteenth_to_even(gx);
      gy = sixteenth_to_even(gy);
    }
    store_words((GLOBAL uchar*)(gradients + magnitude_index(planes, left + i, group_y())),
                pick(left + i + lane_index() < planes.width, describe_gradient(gx, gy, sobel.squared), 0),
                true);
  }
}

/// A group takes part of one row, as in `blur`. A 5 x 5 operator is a 7 x 7 one whose outer taps are 0.
KERNEL find_gradients(GLOBAL const uchar* blurred, GLOBAL int* gradients, CannyPlanes planes, Sobel sobel) {
  GROUP_SHARED short smoothed[ROW_TILE], derived[ROW_TILE];
  const int left = group_x() * ROW_PART - ROW_MARGIN;
  if (sobel.radius == 1) {
    sobel_down(blurred, planes, sobel, 1, left, smoothed, derived);
  } else {
    sobel_down(blurred, planes, sobel, MAX_SOBEL_RADIUS, left, smoothed, derived);
  }
  sync_group();
  FOR_EACH_IN_GROUP (i, 2 * MAX_SOBEL_RADIUS) {
    const int x = column_outside(i, MAX_SOBEL_RADIUS, planes.width), edge = clamp(x, 0, planes.width - 1);
    if (x < left || x >= left + ROW_TILE) continue;
    smoothed[x - left] = smoothed[edge - left];
    derived[x - left] = derived[edge - left];
  }
  sync_group();
  if (sobel.radius == 1) {
    sobel_across(smoothed, derived, planes, sobel, 1, left, gradients);
  } else {
    sobel_across(smoothed, derived, planes, sobel, MAX_SOBEL_RADIUS, left, gradients);
  }
}

typedef struct {
  Lanes left;
  Lanes centre;
  Lanes right;
  Lanes direction;
} Magnitudes;

FUNCTION Magnitudes magnitudes_at(GLOBAL const int* gradients) {
  const Lanes centre = load_words((GLOBAL const uchar*)gradients, true);
  Magnitudes row;
  row.left = shift_in_left(gradients[-1], centre) >> 2;
  row.centre = centre >> 2;
  row.right = shift_in_right(centre, gradients[SPAN]) >> 2;
  row.direction = centre & 3;
  return row;
}

/// What a magnitude must exceed to be the ridge along its gradient.
FUNCTION Lanes ridge_limit(Magnitudes up, Magnitudes row, Magnitudes down) {
  const Lanes straight =
      pick(row.direction == ACROSS, max(row.left, row.right - 1), max(up.centre, down.centre - 1));
  const Lanes diagonal =
      pick(row.direction == RISING_DIAGONAL, max(up.right, down.left), max(up.left, down.right));
  return pick(row.direction <= DOWN, straight, diagonal);
}

/// A thread keeps the ridges of SPAN columns of one row of blocks.
KERNEL thin(GLOBAL const int* gradients, CannyPlanes planes, Thresholds given, int use_picked,
            GLOBAL const Thresholds* picked, GLOBAL ulong* edges, GLOBAL ulong* undecided,
            GLOBAL uint* labels) {
  const int top = thread_y() * BLOCK_HEIGHT;
  if (top >= planes.height) return;
  const int low = use_picked ? picked->low : given.low, high = use_picked ? picked->high : given.high;
  FOR_EACH_ACROSS (x, SPAN, planes.width) {
    GLOBAL const int* at = gradients + magnitude_index(planes, x, top);
    Magnitudes up = magnitudes_at(at - planes.magnitude_pitch), row = magnitudes_at(at);
    Lanes candidates = 0, strong = 0;  // From bit 1 up: Oclgrind 21.10 makes 255 of a lane that picks 1.
    _Pragma("unroll 4") for (int y = 0; y < BLOCK_HEIGHT; ++y) {
      at += planes.magnitude_pitch;
      const Magnitudes down = magnitudes_at(at);
      candidates |= pick(row.centre > max(ridge_limit(up, row, down), (Lanes)low), 2 << y, 0);
      strong |= pick(row.centre > high, 2 << y, 0);
      up = row;
      row = down;
    }

    int c[SPAN], s[SPAN];
    from_lanes(candidates >> 1, c);
    from_lanes((strong & candidates) >> 1, s);
    for (int i = 0; i < SPAN; i += BLOCK_WIDTH) {
      store_block(edges, undecided, labels, block_index(planes, x + i, top),
                  join_columns(c[i], c[i + 1], c[i + 2], c[i + 3]),
                  join_columns(s[i], s[i + 1], s[i + 2], s[i + 3]));
    }
  }
}
