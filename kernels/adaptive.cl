// Compares each level with the mean of the block around it, at about the same cost for any size. The frame's
// edge repeats.
#define BY_FAMILY
#define MOST_REGISTERS 64  // Four groups of binarize_by_blocks then fit in a compute unit.

#include "arguments/binarize.h"
#include "common/load.h"
#include "common/running_totals.h"
#include "common/store.h"

/// Each pixel's level plus those above it in its strip of SUM_ROWS rows, as 16 bits. Strips go upward, so
/// that the next kernel finds its first rows in the cache.
KERNEL sum_down(GLOBAL const uchar* source, FrameLayout from, Weighing weighing, GLOBAL ushort* sums,
                int pitch) {
  const int top = (groups_y() - 1 - group_y()) * SUM_ROWS;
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

/// For each of a patch's rows from `top`, the sum of the rows within the radius.
FUNCTION Patch column_sums(GLOBAL const ushort* column, Blocks blocks, int height, int top) {
  const int last = height - 1, pitch = blocks.pitch;
  int before[ROWS], bottom[ROWS];
  Patch sums;
  FOR_EACH_ROW (r) {
    const int y = min(top + r, last);
    before[r] = y - blocks.radius - 1;
    bottom[r] = min(y + blocks.radius, last);
    sums.row[r] = strip_sum(column, pitch, bottom[r]) -
                  (strip_sum(column, pitch, max(before[r], 0)) & (before[r] < 0 ? 0 : -1));
  }
  UNROLL_ON_NVIDIA(4)
  for (int end = max(before[0], 0) | (SUM_ROWS - 1); end < bottom[ROWS - 1]; end += SUM_ROWS) {
    const Lanes whole = strip_sum(column, pitch, end);
    FOR_EACH_ROW (r) sums.row[r] += whole * (end >= before[r] && end < bottom[r] ? 1 : 0);
  }
  if (before[0] < 0 || bottom[ROWS - 1] == last) {
    const Lanes first_row = strip_sum(column, pitch, 0);
    const Lanes last_row = strip_sum(column, pitch, last) -
                           (strip_sum(column, pitch, max(last - 1, 0)) & (last % SUM_ROWS == 0 ? 0 : -1));
    FOR_EACH_ROW (r)
      sums.row[r] +=
          first_row * max(-1 - before[r], 0) + last_row * (before[r] + 2 * blocks.radius + 1 - bottom[r]);
  }
  return sums;
}

/// The same from any multiple of SPAN.
FUNCTION Patch any_column_sums(GLOBAL const ushort* strips, Blocks blocks, int width, int height, int x,
                               int top) {
  const int last = width - 1;
  Patch sums = column_sums(strips + clamp(x, 0, last / SPAN * SPAN), blocks, height, top);
  if (x >= 0 && x + SPAN <= width) return sums;
  const Mask is_edge = lane_index() == (x < 0 ? 0 : last % SPAN);
  const Lanes columns = x + lane_index();
  FOR_EACH_ROW (r)
    sums.row[r] =
        pick((columns >= 0) & (columns <= last), sums.row[r], greatest_lane(pick(is_edge, sums.row[r], 0)));
  return sums;
}

enum { SUM_SPANS = SUM_COLUMNS / 4, SPANS_IN_SET = 16, SUM_SETS = SUM_SPANS / SPANS_IN_SET };

/// On a GPU a lane is a row in the last two. A spare entry after each set staggers the memory banks.
typedef struct {
  int totals[ROWS * SUM_COLUMNS];
  int4 of_spans[SUM_SPANS + SUM_SETS];
  int4 of_sets[SUM_SETS];
} SumRoom;

/// A GPU's totals start anew with each span. This adds those of the spans before.
FUNCTION void join_spans(LOCAL SumRoom* room, int spans) {
#ifdef HAS_THREAD_GROUPS
  sync_group();
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, ROWS * SUM_SETS) {
    const int set = i / ROWS, r = i % ROWS;
    int total = 0;
    UNROLL
    for (int k = 0; k < SPANS_IN_SET; ++k) {
      const int span = set * SPANS_IN_SET + k;
      ((LOCAL int*)(room->of_spans + span + set))[r] = total;
      total += span < spans ? room->totals[r * SUM_COLUMNS + spread(SPAN * span + SPAN - 1, SUM_COLUMNS)] : 0;
    }
    ((LOCAL int*)room->of_sets)[i] = total;
  }
  sync_group();
  KEEP_LOOP
  FOR_EACH_IN_GROUP (span, spans) {
    Lanes carries = load_aligned_words((LOCAL int*)(room->of_spans + span + span / SPANS_IN_SET));
    for (int set = 0; set < span / SPANS_IN_SET; ++set)
      carries += load_aligned_words((LOCAL int*)(room->of_sets + set));
    int each[SPAN];
    from_lanes(carries, each);
    FOR_EACH_ROW (r) {
      LOCAL int* row = room->totals + r * SUM_COLUMNS;
      store_spread(row, SUM_COLUMNS, SPAN * span, load_spread(row, SUM_COLUMNS, SPAN * span, 0) + each[r]);
    }
  }
  sync_group();
#endif
}

/// A group makes a tile that is one patch high.
KERNEL binarize_by_blocks(GLOBAL const uchar* source, FrameLayout from, Weighing weighing,
                          GLOBAL const ushort* strips, Blocks blocks, GLOBAL uchar* target, FrameLayout to,
                          Comparison how) {
  GROUP_SHARED SumRoom room;
  const int left = group_x() * blocks.tile_width, top = group_y() * ROWS;
  const int columns = min(blocks.tile_width, to.width - left), margin = rounded_up(blocks.radius + 1, SPAN);
  const int spans = (columns + 2 * margin + SPAN - 1) / SPAN,
            area = (2 * blocks.radius + 1) * (2 * blocks.radius + 1);

  Patch carries;
  FOR_EACH_ROW (r) carries.row[r] = 0;
  KEEP_LOOP
  FOR_EACH_IN_GROUP (span, spans) {
    const Patch sums = any_column_sums(strips, blocks, to.width, to.height, left - margin + span * SPAN, top);
    FOR_EACH_ROW (r) {
      if (!IS_CPU_SHAPE) carries.row[r] = 0;
      store_spread(room.totals + r * SUM_COLUMNS, SUM_COLUMNS, span * SPAN,
                   run_through_as(sums.row[r], carries.row + r, 1));
    }
  }
  join_spans(&room, spans);

  KEEP_LOOP
  FOR_EACH_IN_GROUP (span, (columns + SPAN - 1) / SPAN) {
    const Place place = place_at(left + span * SPAN, top, to.height);
    Patch levels = load_levels(source, from, weighing, place);
    FOR_EACH_ROW (r) {
      LOCAL const int* row = room.totals + r * SUM_COLUMNS;
      const Lanes sums = load_spread(row, SUM_COLUMNS, span * SPAN, margin + blocks.radius) -
                         load_spread(row, SUM_COLUMNS, span * SPAN, margin - blocks.radius - 1);
      // level + offset > round(sum / area), without the division
      const Mask above = (levels.row[r] & 255) * area + (blocks.offset * area - area / 2) > sums;
      levels.row[r] = pick(above, how.above & 255, how.below & 255) | alpha_of(levels.row[r]);
    }
    store_patch(target, to, place, levels, true);
  }
}
