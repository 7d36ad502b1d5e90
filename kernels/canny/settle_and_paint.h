// A GPU's settle_pieces and paint_edges in one launch, for a target of whole spans. The edges stay in local
// memory, and all but the search for roots happens while join_pieces still runs.
#pragma once

#include "canny/hysteresis.h"
#include "common/store.h"

/// The levels of a patch whose row `r` is bit `r` of its columns.
FUNCTION Patch black_and_white(Lanes columns, FrameLayout to) {
  const int black = OPAQUE | (to.limited_range ? 16 : 0), white = OPAQUE | (to.limited_range ? 235 : 255);
  Patch levels;
  FOR_EACH_ROW (r) levels.row[r] = pick((columns & 1 << r) != 0, white, black);
  return levels;
}

#ifdef HAS_THREAD_GROUPS

enum { TRACE_THREADS = TRACE_COLUMNS * TRACE_ROWS };

/// The left column and the top row of the block that the group's thread `member` lists.
FUNCTION int left_of_member(uint member) {
  return (group_x() * TRACE_COLUMNS + member % TRACE_COLUMNS) * BLOCK_WIDTH;
}
FUNCTION int top_of_member(uint member) {
  return (member / TRACE_COLUMNS * groups_y() + group_y()) * BLOCK_HEIGHT;
}

/// As settle_pixel, for the pixel `64 member + bit`.
FUNCTION void settle_in_group(LOCAL uint* halves, LOCAL const ulong* undecided, GLOBAL uint* labels,
                              CannyPlanes planes, uint pixel) {
  const uint member = pixel / 64;
  const ulong piece = flood((ulong)1 << pixel % 64, undecided[member]);
  const uint label =
      label_of_piece(block_index(planes, left_of_member(member), top_of_member(member)), piece);
  await_earlier_kernels();
  if (find_root(labels, label) != EDGE_LABEL) return;
  if ((uint)piece != 0) atomic_or(halves + 2 * member, (uint)piece);
  if (piece >> 32 != 0) atomic_or(halves + 2 * member + 1, (uint)(piece >> 32));
}

/// A patch, one row at a time: a whole one would not fit in the registers.
FUNCTION void paint_rows(GLOBAL uchar* target, FrameLayout to, const int access, int x, int top,
                         Lanes columns) {
  KEEP_LOOP for (int y = top; y < min(top + ROWS, to.height); ++y, columns >>= 1)
      store_span(target, to, access, x, y, gray_pixels(black_and_white(columns, to).row[0], to, access));
}

/// The group has TRACE_COLUMNS by TRACE_ROWS threads.
LEAN_KERNEL settle_and_paint(GLOBAL const ulong* edges, GLOBAL const ulong* undecided, GLOBAL uint* labels,
                             CannyPlanes planes, int rows, GLOBAL uchar* target, FrameLayout to) {
  STARTS_EARLY;
  GROUP_SHARED ulong own_undecided[TRACE_THREADS];
  GROUP_SHARED uint halves[2 * TRACE_THREADS];
  GROUP_SHARED uint queue[QUEUE_SIZE];
  GROUP_SHARED uint queued;
  if (member() == 0) queued = 0;
  sync_group();

  FOR_EACH_BLOCK (x, spread_top(), planes, rows) {
    const int block = block_index(planes, x, spread_top());
    const ulong certain = load_early(edges + block), open = load_early(undecided + block);
    halves[2 * member()] = (uint)certain;
    halves[2 * member() + 1] = (uint)(certain >> 32);
    own_undecided[member()] = open;
    for (ulong rest = enqueue(queue, &queued, 64 * member(), starts_of(open)); rest != 0; rest &= rest - 1)
      settle_in_group(halves, own_undecided, labels, planes, 64 * member() + lowest_bit(rest));
  }
  sync_group();
  FOR_EACH_IN_GROUP (i, (int)min(queued, (uint)QUEUE_SIZE))
    settle_in_group(halves, own_undecided, labels, planes, queue[i]);
  await_earlier_kernels();
  sync_group();

  enum { PATCHES = BLOCK_HEIGHT / ROWS };
  KEEP_LOOP FOR_EACH_IN_GROUP (i, rows * PATCHES * TRACE_COLUMNS) {
    const uint patch = (uint)i / TRACE_COLUMNS,
               owner = patch / PATCHES * TRACE_COLUMNS + (uint)i % TRACE_COLUMNS;
    const int x = left_of_member(owner), y = top_of_member(owner) + patch % PATCHES * ROWS;
    if (x >= to.width || y >= to.height) return;
    const uint left = halves[2 * owner] >> y % BLOCK_HEIGHT,
               right = halves[2 * owner + 1] >> y % BLOCK_HEIGHT;
    const Lanes columns = four(left, left >> 16, right, right >> 16);
    switch (to.access) {
      case ACCESS_GRAY: paint_rows(target, to, ACCESS_GRAY, x, y, columns); break;
      case ACCESS_SEMI_PLANAR: paint_rows(target, to, ACCESS_SEMI_PLANAR, x, y, columns); break;
      case ACCESS_PLANAR: paint_rows(target, to, ACCESS_PLANAR, x, y, columns); break;
      case ACCESS_PACKED_422: paint_rows(target, to, ACCESS_PACKED_422, x, y, columns); break;
      case ACCESS_TRIPLES: paint_rows(target, to, ACCESS_TRIPLES, x, y, columns); break;
      default: paint_rows(target, to, ACCESS_QUADS, x, y, columns);
    }
  }
}

#endif
