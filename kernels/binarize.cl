#include "arguments/binarize.h"
#include "common/grid.h"
#include "common/load.h"
#include "common/store.h"
#include "common/thresholds.h"

/// `picked` and `block_sums` are read only for their kind of threshold.
KERNEL binarize(GLOBAL const uchar* source, FrameLayout from, Weighing weighing, GLOBAL uchar* target,
                FrameLayout to, Comparison how, GLOBAL const int* picked, GLOBAL const int* block_sums) {
  const int threshold = how.source == THRESHOLD_PICKED ? picked[0] : how.threshold;
  FOR_EACH_PATCH (place, to) {
    Patch levels = load_levels(source, from, weighing, place);
    if (how.source == THRESHOLD_ADAPTIVE) {
      FOR_EACH_ROW (r) {
        // level + offset > round(sum / area), without the division
        const Lanes sums =
            load_words((GLOBAL const uchar*)(block_sums + place.y[r] * how.sums_pitch + place.x), true);
        const Mask above = (2 * ((levels.row[r] & 255) + how.offset) - 1) * how.block_area > 2 * sums;
        levels.row[r] = pick(above, how.above, how.below) | alpha_of(levels.row[r]);
      }
    } else {
      FOR_EACH_ROW (r) {
        levels.row[r] =
            pick((levels.row[r] & 255) > threshold, how.above, how.below) | alpha_of(levels.row[r]);
      }
    }
    store_patch(target, to, place, levels, true);
  }
}

/// As binarize with one threshold, between planes of levels whose elements are four pixels each.
KERNEL binarize_words(GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target, SampleGrid to,
                      Comparison how, GLOBAL const int* picked) {
  const int threshold = how.source == THRESHOLD_PICKED ? picked[0] : how.threshold;
  const int bias = max(255 - threshold, 0) * 0x10001;  // A level above the threshold then carries into bit 8.
  const int y = thread_y();
  FOR_EACH_ACROSS (x, SPAN, y < to.height ? to.width : 0) {
    const Lanes words = load_elements(source, from, x, y, 0, to.width);
    const Lanes even = ((words & 0xff00ff) + bias) >> 8 & 0x10001;
    const Lanes odd = ((words >> 8 & 0xff00ff) + bias) & 0x1000100;
    store_elements(target, to, x, y, 0, to.width, (even | odd) * 255 ^ (how.below ? -1 : 0));
  }
}

/// One group.
KERNEL pick_threshold(GLOBAL const uint* totals, int use_triangle, GLOBAL int* threshold) {
  GROUP_SHARED uint bins[BINS];
  GROUP_SHARED Totals runs[BINS / 16];
  GROUP_SHARED Split splits[BINS];
  FOR_EACH_IN_GROUP (i, BINS) bins[i] = totals[i];
  sync_group();
  const int by_otsu = otsu(bins, runs, splits);
  if (member() == 0) *threshold = use_triangle ? triangle(bins) : by_otsu;
}

/// Each pixel's level plus those above it in its strip of SUM_ROWS rows, as 16 bits.
KERNEL sum_down(GLOBAL const uchar* source, FrameLayout from, Weighing weighing, GLOBAL ushort* sums,
                int pitch) {
  const int top = thread_y() * SUM_ROWS;
  FOR_EACH_ACROSS (x, SPAN, from.width) {
    Lanes sum = 0;
    KEEP_LOOP for (int y = top; y < min(top + SUM_ROWS, from.height); y += ROWS) {
      const Patch levels = load_levels(source, from, weighing, place_at(x, y, from.height));
      FOR_EACH_ROW (r) {
        sum += levels.row[r] & 255;
        store_shorts((GLOBAL uchar*)(sums + (y + r) * pitch + x), sum, true);
      }
    }
  }
}

FUNCTION Lanes strip_sum(GLOBAL const ushort* column, int pitch, int y) {
  return load_shorts((GLOBAL const uchar*)(column + y * pitch), true);
}

/// The sum of the rows within `radius` of `y`, with the first and last rows repeated beyond the frame.
FUNCTION Lanes column_sums(GLOBAL const ushort* column, int pitch, int height, int y, int radius) {
  const int top = max(y - radius, 0), bottom = min(y + radius, height - 1), last = height - 1;
  Lanes sums = strip_sum(column, pitch, bottom);
  if (top % SUM_ROWS != 0) sums = sums - strip_sum(column, pitch, top - 1);
  for (int end = top | (SUM_ROWS - 1); end < bottom; end += SUM_ROWS) sums += strip_sum(column, pitch, end);

  if (y < radius) sums += strip_sum(column, pitch, 0) * (radius - y);
  if (y + radius > last) {
    sums += strip_sum(column, pitch, last) * (y + radius - last);
    if (last % SUM_ROWS != 0) sums = sums - strip_sum(column, pitch, last - 1) * (y + radius - last);
  }
  return sums;
}

#define SUM_TILE (SUM_COLUMNS + 2 * SUM_MARGIN)
#define SCAN_RUN 32
#define PADDED(i) ((i) + (i) / SCAN_RUN)  // Puts the starts of the runs in different memory banks.

/// A group turns part of one row's column sums into block sums, as differences of their running total.
KERNEL sum_across(GLOBAL const ushort* strips, GLOBAL int* blocks, int pitch, int width, int height,
                  int radius) {
  GROUP_SHARED int running[SUM_TILE];
  GROUP_SHARED int within_run[PADDED(SUM_TILE)];
  GROUP_SHARED int before_run[SUM_TILE / SCAN_RUN];
  const int y = group_y(), left = group_x() * SUM_COLUMNS - SUM_MARGIN;

  FOR_EACH_IN_GROUP (span, SUM_TILE / SPAN) {
    const int x = left + span * SPAN;
    if (x >= 0 && x < width)
      store_local_words(within_run + PADDED(span * SPAN), column_sums(strips + x, pitch, height, y, radius));
  }
  sync_group();
  const int first = max(-left, 0), end = min(width - left, (int)SUM_TILE);  // Beyond these the edges repeat.
  FOR_EACH_IN_GROUP (i, first) within_run[PADDED(i)] = within_run[PADDED(first)];
  FOR_EACH_IN_GROUP (i, SUM_TILE - end) within_run[PADDED(end + i)] = within_run[PADDED(end - 1)];
  sync_group();
  FOR_EACH_IN_GROUP (run, SUM_TILE / SCAN_RUN) {
    LOCAL int* values = within_run + PADDED(run * SCAN_RUN);
    int total = 0;
    UNROLL
    for (int i = 0; i < SCAN_RUN; ++i) values[i] = total += values[i];
  }
  sync_group();
  if (member() == 0) {
    int total = 0;
    UNROLL
    for (int run = 0; run < SUM_TILE / SCAN_RUN; ++run) {
      before_run[run] = total;
      total += within_run[PADDED(run * SCAN_RUN + SCAN_RUN - 1)];
    }
  }
  sync_group();
  FOR_EACH_IN_GROUP (span, SUM_TILE / SPAN) {
    const int i = span * SPAN;
    store_local_words(running + i, load_local_words(within_run + PADDED(i)) + before_run[i / SCAN_RUN]);
  }
  sync_group();
  FOR_EACH_IN_GROUP (span, SUM_COLUMNS / SPAN) {
    const int i = SUM_MARGIN + span * SPAN;
    if (left + i >= width) continue;
    store_words((GLOBAL uchar*)(blocks + y * pitch + left + i),
                load_local_words(running + i + radius) - load_local_words(running + i - radius - 1), true);
  }
}
