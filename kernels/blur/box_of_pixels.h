// The box on a GPU, for pixels of four bytes that lie on words. As in box.h, a window's sum is the difference
// of two running totals. Here each of TILE_THREADS threads keeps those of four columns in its registers.
#pragma once

#include "blur/bands.h"
#include "blur/lanes_scan.h"
#include "blur/pixels.h"

typedef struct {
  int totals[SPAN][SPAN * TILE_THREADS];  ///< For each of a thread's columns, then each thread, then channel.
  int of_teams[SPAN * SCAN_TEAMS];
} PixelBoxRoom;

/// A thread's columns, which reflect at the plane's sides.
typedef struct {
  int x[SPAN];
  bool are_at_once;  ///< One access takes them all.
} Columns;

FUNCTION Lanes load_pixels(GLOBAL const uchar* source, ByteRows from, Columns columns, int y) {
  const uint start = row_start(from, y >= 0 && y < from.height ? y : reflect(y, from.height));
  if (columns.are_at_once) return load_words(source + (start + 4 * columns.x[0]), true);
  int each[SPAN];
  UNROLL
  for (int i = 0; i < SPAN; ++i) each[i] = *(GLOBAL const int*)(source + (start + 4 * columns.x[i]));
  return to_lanes(each);
}

/// `sums` plus the pixel's samples, as load_weighted gives them. `alpha` is a constant.
FUNCTION Lanes add_pixel(Lanes sums, uint pixel, const int alpha) {
  int each[SPAN];
  from_lanes(sums, each);
  UNROLL
  for (int c = 0; c < SPAN; ++c) each[c] = add_weighted_sample(each[c], pixel, c, alpha);
  return to_lanes(each);
}

FUNCTION void add_rows(Lanes* sums, GLOBAL const uchar* source, BlurPlane plane, Columns columns, int top,
                       int bottom) {
  KEEP_LOOP for (int y = top; y < bottom; y += STACK) {
    int pixels[STACK][SPAN];
    UNROLL
    for (int r = 0; r < STACK; ++r)
      from_lanes(y + r < bottom ? load_pixels(source, plane.tiling.from, columns, y + r) : (Lanes)0,
                 pixels[r]);
    UNROLL
    for (int i = 0; i < STACK * SPAN; ++i)
      sums[i % SPAN] = add_pixel(sums[i % SPAN], pixels[i / SPAN][i % SPAN], plane.alpha);
  }
}

/// The totals along the thread's own columns, for the window around row `y`.
FUNCTION void start_own_totals(Lanes* totals, GLOBAL const uchar* source, BlurPlane plane, Columns columns,
                               int y, int radius, GLOBAL const int* band_sums, Bands bands) {
  const int first = (y + BOX_BAND - 1) / BOX_BAND, beyond = (y + 2 * radius + 1) / BOX_BAND;
  const int whole = bands.pitch == 0 ? 0 : max(beyond - first, 0);
  const int bottom = y + radius + 1, top_of_bands = whole > 0 ? first * BOX_BAND - radius : bottom;
  UNROLL
  for (int i = 0; i < SPAN; ++i) totals[i] = 0;
  KEEP_LOOP for (int side = 0; side < 2; ++side)
      add_rows(totals, source, plane, columns, side == 0 ? y - radius : top_of_bands + whole * BOX_BAND,
               side == 0 ? top_of_bands : bottom);
  PRAGMA(unroll 2)
  for (int band = first; band < first + whole; ++band) {
    UNROLL
    for (int i = 0; i < SPAN; ++i) totals[i] += load_band(band_sums, bands, band, 4 * columns.x[i]);
  }
  UNROLL
  for (int i = 1; i < SPAN; ++i) totals[i] += totals[i - 1];
}

FUNCTION void move_own_totals(Lanes* totals, Lanes entering, Lanes leaving, const int alpha) {
  int in[SPAN], out[SPAN];
  from_lanes(entering, in);
  from_lanes(leaving, out);
  Lanes gained = 0, lost = 0;
  UNROLL
  for (int i = 0; i < SPAN; ++i) {
    gained = add_pixel(gained, in[i], alpha);
    lost = add_pixel(lost, out[i], alpha);
    totals[i] += gained - lost;
  }
}

/// The total so many columns from this thread's first.
FUNCTION Lanes total_at(LOCAL const PixelBoxRoom* room, int member, int column) {
  return load_aligned_words(room->totals[column & 3] + SPAN * (member + (column >> 2)));
}

/// The plane's `alpha` is a constant. `bands` are as for take_means.
FUNCTION void take_pixel_means(LOCAL PixelBoxRoom* room, GLOBAL const uchar* source, GLOBAL uchar* target,
                               BlurPlane plane, Area area, int radius, GLOBAL const int* band_sums,
                               Bands bands) {
  const ByteRows from = plane.tiling.from;
  const int width = plane.tiling.width, x = area.left - rounded_up(radius + 1, SPAN) + SPAN * member_x();
  const int first_x =
      min(x, (area.right + radius) & ~3);  // Threads that no window reaches share their loads.
  Columns columns;
  UNROLL
  for (int i = 0; i < SPAN; ++i) columns.x[i] = reflect(first_x + i, width);
  columns.are_at_once = first_x >= 0 && first_x + SPAN <= width && (from.offset | from.stride) % 16 == 0;

  Lanes totals[SPAN];
  start_own_totals(totals, source, plane, columns, area.top, radius, band_sums, bands);
  KEEP_LOOP for (int y = area.top; y < area.bottom; ++y) {
    const Lanes entering = load_pixels(source, from, columns, y + radius + 1),
                leaving = load_pixels(source, from, columns, y - radius);
    const Lanes before = total_before(totals[SPAN - 1], room->of_teams, room->totals[0]);
    UNROLL
    for (int i = 0; i < SPAN; ++i)
      store_aligned_words(room->totals[i] + SPAN * member_x(), before + totals[i]);
    sync_group();
    if (x >= area.left && x < area.right) {
      int means[SPAN];
      UNROLL
      for (int i = 0; i < SPAN; ++i) {
        const Lanes sums =
            total_at(room, member_x(), i + radius) - total_at(room, member_x(), i - radius - 1);
        means[i] = join_bytes(means_of(sums, (2 * radius + 1) * (2 * radius + 1), plane));
      }
      store_pixels(target, plane, x, area.right, y, to_lanes(means));
    }
    move_own_totals(totals, entering, leaving, plane.alpha);
  }
}
