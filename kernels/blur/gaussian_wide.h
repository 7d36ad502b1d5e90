// The Gaussian blur with sums of 32 bits, for deep samples and for pixels that are not opaque.
#pragma once

#include "blur/samples.h"
#include "common/gaussian.h"

#define WIDE_PITCH (IS_CPU_SHAPE ? CPU_GAUSSIAN_SAMPLES : GPU_GAUSSIAN_SAMPLES)
#define WIDE_ROWS (GAUSSIAN_CELL_BYTES / 4 / WIDE_PITCH)

#define FOR_EACH_WIDE_ROW(r) \
  UNROLL                     \
  for (int r = 0; r < WIDE_ROWS; ++r)

/// `weights` has zeros before and after it.
FUNCTION void sum_span_down(Lanes* sums, GLOBAL const uchar* source, BlurPlane plane, int first,
                            LOCAL const uint* starts, GLOBAL const int* weights, int radius) {
  FOR_EACH_WIDE_ROW (r) sums[r] = 0;
  KEEP_LOOP for (int row = 0; row < 2 * radius + WIDE_ROWS; row += WIDE_ROWS) {
    uint each[WIDE_ROWS];
    Lanes loaded[WIDE_ROWS];
    FOR_EACH_WIDE_ROW (i) each[i] = starts[row + i];
    load_weighted(loaded, WIDE_ROWS, source, plane, first, each, false);
    FOR_EACH_WIDE_ROW (i)
      FOR_EACH_WIDE_ROW (r) sums[r] += loaded[i] * weights[row + i - r];
  }
}

/// As blur_bytes. The group has finished with the room.
FUNCTION void blur_samples(LOCAL GaussianRoom* room, GLOBAL const uchar* source, GLOBAL uchar* target,
                           BlurPlane plane, Area area, Gaussian gaussian, GLOBAL const int* table,
                           int total) {
  const Tiling tiling = plane.tiling;
  const int channels = tiling.channels, radius = gaussian.across.radius, reach = gaussian.down.radius;
  LOCAL int* cells = (LOCAL int*)room->cells;
  GLOBAL const int* across = table + gaussian.across.centre - radius;
  GLOBAL const int* down = table + gaussian.down.centre - reach;
  find_row_starts(room, tiling, area, reach);

  const int origin = (area.left - rounded_up(radius, SPAN)) * channels;
  KEEP_LOOP for (int top = area.top; top < area.bottom; top += WIDE_ROWS) {
    Lanes sums[WIDE_ROWS];
    sync_group();
    FOR_EACH_SPAN (first, max(origin, 0), min(area.right + radius, tiling.width) * channels) {
      sum_span_down(sums, source, plane, first, room->starts + (top - area.top), down, reach);
      FOR_EACH_WIDE_ROW (r) store_spread(cells + r * WIDE_PITCH, WIDE_PITCH, first - origin, sums[r]);
    }
    sync_group();
    KEEP_LOOP
    FOR_EACH_IN_GROUP (i, columns_beyond(area, radius, tiling.width)) {
      const int x = column_beyond(i, area, radius, tiling.width), mirrored = reflect(x, tiling.width);
      KEEP_LOOP for (int c = -origin; c < channels - origin; ++c) {
        FOR_EACH_WIDE_ROW (r)
          cells[r * WIDE_PITCH + spread(x * channels + c, WIDE_PITCH)] =
              cells[r * WIDE_PITCH + spread(mirrored * channels + c, WIDE_PITCH)];
      }
    }
    sync_group();
    FOR_EACH_SPAN (first, area.left * channels, area.right * channels) {
      FOR_EACH_WIDE_ROW (r) sums[r] = 0;
      KEEP_LOOP for (int tap = 0; tap <= 2 * radius; ++tap) {
        FOR_EACH_WIDE_ROW (r)
          sums[r] +=
              load_spread(cells + r * WIDE_PITCH, WIDE_PITCH, first - origin, (tap - radius) * channels) *
              across[tap];
      }
      FOR_EACH_WIDE_ROW (r) {
        if (top + r < area.bottom)
          store_stored(target, plane, first, area.right * channels, top + r, means_of(sums[r], total, plane));
      }
    }
  }
}
