// The stages that adapt to a frame's own light: normalising, and picking thresholds.
#pragma once

#include "canny/staged.h"

/// Sixteen bins to an octave; magnitudes below 32 have a bin each.
FUNCTION int magnitude_bin(uint magnitude) {
  const int shift = highest_bit(magnitude | 16) - 4;
  return 16 * shift + (int)(magnitude >> shift);
}

FUNCTION int least_magnitude(int bin) { return bin < 32 ? bin : (16 + bin % 16) << (bin / 16 - 1); }

/// Any number of groups share the rows.
KERNEL find_range(GLOBAL const uchar* blurred, CannyPlanes planes, GLOBAL Measurements* found) {
  GROUP_SHARED uint extremes[2];
  FOR_EACH_IN_GROUP (i, 2) extremes[i] = 0;
  sync_group();
  Lanes brightest = 0, inverted = 0;
  for (int y = group_x(); y < planes.height; y += groups_x()) {
    FOR_EACH_IN_GROUP (span, planes.pitch / SPAN) {
      const Lanes levels = level_span(blurred, planes, span * SPAN, y);
      const Mask inside = span * SPAN + lane_index() < planes.width;
      brightest = max(brightest, pick(inside, levels, 0));
      inverted = max(inverted, pick(inside, 255 - levels, 0));
    }
  }
  int each[SPAN];
  from_lanes(brightest << 8 | inverted, each);
  for (int i = 0; i < SPAN; ++i) {
    atomic_max(extremes, (uint)each[i] >> 8);
    atomic_max(extremes + 1, (uint)each[i] & 255);
  }
  sync_group();
  if (member() == 0) {
    atomic_max(&found->brightest, extremes[0]);
    atomic_max(&found->darkest_inverted, extremes[1]);
  }
}

KERNEL stretch(GLOBAL uchar* blurred, CannyPlanes planes, GLOBAL const Measurements* found) {
  const int darkest = 255 - found->darkest_inverted, range = found->brightest - darkest, y = thread_y();
  if (range == 0 || y >= planes.height) return;
  const int scale = ((255 << 16) + range - 1) / range;  // Rounded up, it divides every level exactly.
  FOR_EACH_ACROSS (x, SPAN, planes.width) {
    store_bytes(blurred + y * planes.pitch + x, (level_span(blurred, planes, x, y) - darkest) * scale >> 16);
  }
}

/// Any number of groups share the rows.
KERNEL count_magnitudes(GLOBAL const int* gradients, CannyPlanes planes, GLOBAL Measurements* found) {
  GROUP_SHARED uint bins[MAGNITUDE_BINS];
  FOR_EACH_IN_GROUP (i, MAGNITUDE_BINS) bins[i] = 0;
  sync_group();
  for (int y = group_x(); y < planes.height; y += groups_x()) {
    GLOBAL const int* row = gradients + magnitude_index(planes, 0, y);
    FOR_EACH_IN_GROUP (x, planes.width) add_in_group(bins + magnitude_bin(row[x] >> 2), 1);
  }
  sync_group();
  FOR_EACH_IN_GROUP (i, MAGNITUDE_BINS) {
    if (bins[i] != 0) atomic_add(found->magnitudes + i, bins[i]);
  }
}

/// One group. The high threshold is the 90th percentile of the gradient, so it follows the light. It is at
/// least 5 times the median, which noise alone does not reach, and at least `floor`. The low one is 2/5 of
/// it.
KERNEL pick_thresholds(GLOBAL const Measurements* found, CannyPlanes planes, int squared, int floor,
                       GLOBAL Thresholds* picked) {
  GROUP_SHARED uint bins[MAGNITUDE_BINS];
  FOR_EACH_IN_GROUP (i, MAGNITUDE_BINS) bins[i] = found->magnitudes[i];
  sync_group();
  if (member() != 0) return;

  const uint pixels = planes.width * planes.height;
  int median = 0, upper = 0;
  uint seen = 0;
  for (int bin = 0; bin < MAGNITUDE_BINS; ++bin) {
    seen += bins[bin];
    median += 2 * seen < pixels;
    upper += 10 * seen < 9 * pixels;
  }
  const long noise = (long)least_magnitude(median) * (squared ? 25 : 5);
  const long high = min(max(noise, (long)max(least_magnitude(upper), floor)), (long)1 << 30);
  picked->high = (int)high;
  picked->low = (int)(squared ? high * 4 / 25 : high * 2 / 5);
}
