// Makes the binary picture whose connected areas are blobs.
#define BY_FAMILY

#include "common/load.h"
#include "labelling/blocks.h"

/// The pixels across that a thread takes at once: one block on a GPU, and two on a CPU.
#define STEP (SPAN > AREA_BLOCK ? SPAN : AREA_BLOCK)

KERNEL plant_levels(GLOBAL const uchar* source, FrameLayout from, Weighing weighing, int threshold,
                    int inverts, GLOBAL ulong* blocks, GLOBAL uint* labels, GLOBAL uint* areas,
                    GLOBAL uint* orders, BlockGrid grid) {
  const int top = thread_y() * AREA_BLOCK;
  FOR_EACH_ACROSS (left, STEP, top < from.height ? from.width : 0) {
    Lanes upper = 0, lower = 0;  // Each lane has its own bits of its block's halves.
    KEEP_LOOP for (int turn = 0; turn < STEP / SPAN * (AREA_BLOCK / ROWS); ++turn) {
      const int x = left + turn % (STEP / SPAN) * SPAN, down = turn / (STEP / SPAN) * ROWS;
      if (x >= from.width || top + down >= from.height) continue;
      const Patch levels = load_levels(source, from, weighing, place_at(x, top + down, from.height));
      Lanes bits = 0;
      // By a carry, since Oclgrind 21.10 makes 255 of a lane that picks 1.
      FOR_EACH_ROW (r) bits |= ((levels.row[r] & 255) + (255 - threshold)) >> 8 << 8 * r;
      bits = bits << (((x + lane_index()) & 7) + 8 * (down & 3));
      upper |= bits & (down < 4 ? -1 : 0);
      lower |= bits & (down < 4 ? 0 : -1);
    }
    int uppers[SPAN], lowers[SPAN];
    from_lanes(upper, uppers);
    from_lanes(lower, lowers);
    KEEP_LOOP for (int first = 0; first < STEP && left + first < from.width; first += AREA_BLOCK) {
      ulong pixels = 0;
      UNROLL
      for (int i = 0; i < (SPAN < AREA_BLOCK ? SPAN : AREA_BLOCK); ++i)
        pixels |= (ulong)(uint)lowers[first + i] << 32 | (uint)uppers[first + i];
      const ulong columns = LEFT_COLUMN * (255 >> max(left + first + AREA_BLOCK - from.width, 0));
      const ulong inside = columns >> 8 * max(top + AREA_BLOCK - from.height, 0);
      plant_block(blocks, labels, areas, orders, grid, (left + first) / AREA_BLOCK, thread_y(),
                  (inverts ? ~pixels : pixels) & inside);
    }
  }
}
