// The mean of a window, at the same cost for any size.
//
// A group goes down its tile. For each channel it keeps the running total, along the row, of the window's
// column sums; a window's sum is the difference of two totals. From row to row, they gain the running total
// of the row that enters less the one that leaves. Totals wrap round.
#pragma once

#include "blur/bands.h"

/// One thread adds up a run, which has whole pixels and whole spans.
enum { GPU_RUN = 12 };
#define RUN (IS_CPU_SHAPE ? BOX_SAMPLES : GPU_RUN)
#define RUNS (BOX_SAMPLES / RUN)
enum { RUNS_IN_SET = 16 };

typedef struct {
  int totals[BOX_SAMPLES];
  int of_runs[SPAN * RUNS];  ///< What each run, and each set of them, passes on.
  int of_sets[SPAN * RUNS_IN_SET];
} BoxRoom;

/// The column sums of the window around row `y`, where a band starts its top.
FUNCTION Lanes first_sums(GLOBAL const uchar* source, BlurPlane plane, GLOBAL const int* band_sums,
                          Bands bands, int first, int y, int radius) {
  const int whole = bands.pitch == 0 ? 0 : (2 * radius + 1) / BOX_BAND;
  Lanes sums = sum_rows(source, plane, first, y - radius + whole * BOX_BAND, y + radius + 1, STACK);
  PRAGMA(unroll 4)
  for (int i = 0; i < whole; ++i) sums += load_band(band_sums, bands, y / BOX_BAND + i, first);
  return sums;
}

FUNCTION void scan_in_place(LOCAL int* values) {
  int total = 0;
  UNROLL
  for (int i = 0; i < RUNS_IN_SET; ++i) {
    const int own = values[i * SPAN];
    values[i * SPAN] = total;
    total += own;
  }
}

/// Adds to each run's totals what the runs before it have passed on.
FUNCTION void join_runs(LOCAL BoxRoom* room, int cells, int channels) {
#ifdef HAS_THREAD_GROUPS
  sync_group();
  FOR_EACH_IN_GROUP (i, SPAN * RUNS / RUNS_IN_SET) {
    LOCAL int* set = room->of_runs + i / SPAN * SPAN * RUNS_IN_SET + i % SPAN;
    const int last = set[(RUNS_IN_SET - 1) * SPAN];
    scan_in_place(set);
    room->of_sets[i] = set[(RUNS_IN_SET - 1) * SPAN] + last;
  }
  sync_group();
  FOR_EACH_IN_GROUP (i, SPAN) scan_in_place(room->of_sets + i);
  sync_group();
  KEEP_LOOP
  FOR_EACH_IN_GROUP (run, (cells + RUN - 1) / RUN) {
    Lanes carry = load_local_words(room->of_runs + run * SPAN) +
                  load_local_words(room->of_sets + run / RUNS_IN_SET * SPAN);
    UNROLL
    for (int cell = run * RUN, i = 0; i < RUN / SPAN; ++i, cell += SPAN) {
      store_spread(room->totals, BOX_SAMPLES, cell, load_spread(room->totals, BOX_SAMPLES, cell, 0) + carry);
      if (channels == 3) carry = passed_on(carry, 3);
    }
  }
  sync_group();
#endif
}

/// The total at a column outside the plane, from those inside. `cell` is the channel's at column 0.
FUNCTION int reflected_total(LOCAL const int* totals, int cell, int channels, int x, int width) {
#define TOTAL_AT(column) (uint) totals[spread(cell + (column)*channels, BOX_SAMPLES)]
  if (width == 1) return TOTAL_AT(0) * (x + 1);
  uint total = 0, sign = 1;
  KEEP_LOOP for (; x < 0 || x >= width; sign = 0 - sign) {
    total += sign * (x < 0 ? TOTAL_AT(0) : TOTAL_AT(width - 1) + TOTAL_AT(width - 2));
    x = x < 0 ? -x - 1 : 2 * width - 3 - x;
  }
  return total + sign * TOTAL_AT(x);
#undef TOTAL_AT
}

/// What a group's totals are for: cell 0 is sample `origin` of the rows, and `cells` reach to the window's
/// end.
typedef struct {
  int origin;
  int cells;
} Stretch;

FUNCTION void add_to_totals(LOCAL BoxRoom* room, int cell, Lanes values, Lanes* carry, int channels) {
  store_spread(room->totals, BOX_SAMPLES, cell,
               load_spread(room->totals, BOX_SAMPLES, cell, 0) + run_through(values, carry, channels));
}

/// Adds to the totals, run by run, the row that enters the window around row `y` less the one that leaves it.
FUNCTION void move_window(LOCAL BoxRoom* room, Stretch stretch, GLOBAL const uchar* source, BlurPlane plane,
                          int y, int radius) {
  const ByteRows from = plane.tiling.from;
  const uint starts[2] = {row_start(from, reflect(y + radius, from.height)),
                          row_start(from, reflect(y - radius - 1, from.height))};
  FOR_EACH_SHARE (begin, 0, stretch.cells, RUN) {
    Lanes carry = 0, rows[2];
    const int first = stretch.origin + begin;
    if (SPECIALISES && first >= 0 && first + RUN <= samples_of(plane)) {
      Lanes changes[GPU_RUN / SPAN + 1];
      UNROLL
      for (int i = 0; i < GPU_RUN / SPAN; ++i) {
        load_weighted(rows, 2, source, plane, first + i * SPAN, starts, true);
        changes[i] = rows[0] - rows[1];
      }
      UNROLL
      for (int i = 0; i < GPU_RUN / SPAN; ++i)
        add_to_totals(room, begin + i * SPAN, changes[i], &carry, plane.tiling.channels);
    } else {
      KEEP_LOOP for (int cell = max(begin, -stretch.origin); cell < min(begin + RUN, stretch.cells);
                     cell += SPAN) {
        prefetch_byte(source, starts[0] + from.stride + (stretch.origin + cell) * sample_bytes_of(plane));
        load_weighted(rows, 2, source, plane, stretch.origin + cell, starts, false);
        add_to_totals(room, cell, rows[0] - rows[1], &carry, plane.tiling.channels);
      }
    }
    store_local_words(room->of_runs + begin / RUN * SPAN, carry);
  }
}

/// From the column sums in their place.
FUNCTION void start_totals(LOCAL BoxRoom* room, Stretch stretch, int channels) {
  FOR_EACH_SHARE (begin, 0, stretch.cells, RUN) {
    Lanes carry = 0;
    KEEP_LOOP for (int cell = begin; cell < min(begin + RUN, stretch.cells); cell += SPAN)
        store_spread(room->totals, BOX_SAMPLES, cell,
                     run_through(load_spread(room->totals, BOX_SAMPLES, cell, 0), &carry, channels));
    store_local_words(room->of_runs + begin / RUN * SPAN, carry);
  }
}

FUNCTION void reflect_totals(LOCAL BoxRoom* room, Stretch stretch, Tiling tiling, Area area, int radius) {
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, columns_beyond(area, radius + 1, tiling.width)) {
    const int x = column_beyond(i, area, radius + 1, tiling.width);
    KEEP_LOOP for (int c = 0; c < (x < area.right + radius ? tiling.channels : 0); ++c) {
      const int cell = c - stretch.origin;
      room->totals[spread(cell + x * tiling.channels, BOX_SAMPLES)] =
          reflected_total(room->totals, cell, tiling.channels, x, tiling.width);
    }
  }
}

/// `bands` have BOX_BAND rows and start a radius above the plane. A pitch of 0 says that there are none.
FUNCTION void take_means(LOCAL BoxRoom* room, GLOBAL const uchar* source, GLOBAL uchar* target,
                         BlurPlane plane, Area area, Radii radii, GLOBAL const int* band_sums, Bands bands) {
  const int channels = plane.tiling.channels, origin = (area.left - rounded_up(radii.x + 1, SPAN)) * channels;
  const Stretch stretch = {origin, min(area.right + radii.x, plane.tiling.width) * channels - origin};
  FOR_EACH_SPAN (cell, 0, BOX_SAMPLES) {
    const bool is_inside = origin + cell >= 0 && cell < stretch.cells;
    store_spread(
        room->totals, BOX_SAMPLES, cell,
        is_inside ? first_sums(source, plane, band_sums, bands, origin + cell, area.top, radii.y) : (Lanes)0);
  }

  sync_group();
  start_totals(room, stretch, channels);  // PoCL 5 crashes if the loop chooses between this and move_window.
  KEEP_LOOP for (int y = area.top;;) {
    join_runs(room, stretch.cells, channels);
    reflect_totals(room, stretch, plane.tiling, area, radii.x);
    sync_group();
    FOR_EACH_SPAN (first, area.left * channels, area.right * channels) {
      const Lanes sums = load_spread(room->totals, BOX_SAMPLES, first - origin, radii.x * channels) -
                         load_spread(room->totals, BOX_SAMPLES, first - origin, -(radii.x + 1) * channels);
      store_stored(target, plane, first, area.right * channels, y,
                   means_of(sums, (2 * radii.x + 1) * (2 * radii.y + 1), plane));
    }
    if (++y == area.bottom) return;
    sync_group();
    move_window(room, stretch, source, plane, y, radii.y);
  }
}
