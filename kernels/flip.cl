// Mirrors and quarter turns of one plane. Where rows allow it, the host packs several pixels in an element.
#include "arguments/flip.h"
#include "common/grid.h"

FUNCTION Lanes mirrored(Lanes elements, Flipping flipping) {
  return flipping.reverse_columns ? permute_bytes(reversed(elements), flipping.selector) : elements;
}

/// A thread swaps two spans, so `source` may be `target`. The launch covers one span of each pair.
KERNEL mirror(GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target, SampleGrid to,
              Flipping flipping) {
  const int y = thread_y();
  const int other_y = flipping.reverse_rows ? to.height - 1 - y : y;
  if (y >= to.height || y > other_y) return;
  const bool meet_in_middle = flipping.reverse_columns && y == other_y;

  FOR_EACH_ACROSS (x, SPAN, meet_in_middle ? (to.width + 1) / 2 : to.width) {
    const int other_x = flipping.reverse_columns ? to.width - SPAN - x : x;
    const int begin = meet_in_middle ? x : 0, end = to.width - begin;
    const Lanes near = load_elements(source, from, x, y, begin, end);
    const Lanes far = load_elements(source, from, other_x, other_y, begin, end);
    store_elements(target, to, x, y, begin, end, mirrored(far, flipping));
    store_elements(target, to, other_x, other_y, begin, end, mirrored(near, flipping));
  }
}

/// The SPAN elements from any column, out of the spans that a GPU can load at once.
FUNCTION Lanes load_between_spans(GLOBAL const uchar* data, SampleGrid grid, int x, int y) {
  const int skipped = WIDE_ACCESS_IS_FREE ? 0 : x & (SPAN - 1);
  Lanes low = load_elements(data, grid, x - skipped, y, 0, grid.width);
  if (skipped == 0) return low;
  Lanes high = load_elements(data, grid, x - skipped + SPAN, y, 0, grid.width);
  UNROLL_ON_GPU for (int i = 1; i < SPAN; ++i) {
    if (i > skipped) break;
    low = shift_in_right(low, first_lane(high));
    high = shift_in_right(high, 0);
  }
  return low;
}

/// Reverses rows whose spans do not pair up, into another buffer.
KERNEL mirror_apart(GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target, SampleGrid to,
                    Flipping flipping) {
  const int y = thread_y(), other_y = flipping.reverse_rows ? to.height - 1 - y : y;
  FOR_EACH_ACROSS (x, SPAN, y < to.height ? to.width : 0) {
    const int other_x = to.width - SPAN - x;
    if (WIDE_ACCESS_IS_FREE && flipping.shift != 0 && other_x > 0) {  // A load can then do the sliding.
      GLOBAL const uchar* at = source + element_offset(from, other_x, other_y);
      const Lanes words = load_words(at, false), slid = load_words(at - flipping.shift / 8, false);
      store_words(target + element_offset(to, x, y),
                  mirrored(words ^ ((words ^ slid) & flipping.moved_bits), flipping), false);
      continue;
    }
    const int next = flipping.shift != 0 && other_x > 0
                         ? *(GLOBAL const int*)(source + element_offset(from, other_x - 1, other_y))
                         : 0;
    const Lanes elements = mirrored(load_between_spans(source, from, other_x, other_y), flipping);
    store_elements(
        target, to, x, y, 0, to.width,
        slide_words(elements, pick_bytes(next, 0, flipping.selector), flipping.shift, flipping.moved_bits));
  }
}

#define TILE_PITCH (TURN_TILE + 1)  // A column then falls in different memory banks.
#define TILE_WORDS (TURN_TILE * TILE_PITCH)
#define SPANS_ACROSS (TURN_TILE / SPAN)

FUNCTION Lanes tile_column(LOCAL const int* top) {
  int column[SPAN];
  UNROLL
  for (int i = 0; i < SPAN; ++i) column[i] = ((ONE_BY_ONE LOCAL const int*)top)[i * TILE_PITCH];
  return to_lanes(column);
}

/// The target elements made of pixel `part` of the source elements in one tile column.
FUNCTION Lanes turned(LOCAL const int* top, int part, Flipping flipping) {
  const Lanes a = tile_column(top);
  if (flipping.rows_per_element == 1) return a;
  const Lanes b = tile_column(top + TILE_WORDS);
  if (flipping.rows_per_element == 2) {
    const int type = flipping.sample_type;
    if (type != SAMPLE_8) return encode((decode(a, type) + decode(b, type) + 1) >> 1, type);
    const Lanes mean = (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7f);
    return (a >> 16 * part & flipping.picked_bits) | (b >> 16 * part & flipping.picked_bits) << 16 |
           (mean & flipping.averaged_bits);
  }
  return byte_of(a, part) | byte_of(b, part) << 8 | byte_of(tile_column(top + 2 * TILE_WORDS), part) << 16 |
         byte_of(tile_column(top + 3 * TILE_WORDS), part) << 24;
}

/// A group reads one tile along its rows and writes it along its columns.
KERNEL turn(GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target, SampleGrid to,
            Flipping flipping) {
  GROUP_SHARED int tiles[4 * TILE_WORDS];  // One for each of the rows that meet in an element.
  const int parts = flipping.rows_per_element, part_shift = parts >> 1;
  const int source_x = group_y() * TURN_TILE, target_x = group_x() * TURN_TILE;

  if (IS_CPU_SHAPE) {
    FOR_EACH_IN_GROUP (i, parts * TURN_TILE * SPANS_ACROSS) {  // The next tile's rows.
      const int x = i % SPANS_ACROSS * SPAN, next_x = target_x + TURN_TILE;
      const int y = next_x * parts + i / SPANS_ACROSS, target_y = source_x * parts + i / SPANS_ACROSS;
      prefetch_element(source, from, source_x + x, flipping.reverse_rows ? from.height - 1 - y : y);
      prefetch_element(target, to, next_x + x,
                       flipping.reverse_columns ? to.height - 1 - target_y : target_y);
    }
  }

  FOR_EACH_IN_GROUP (i, parts * TURN_TILE * SPANS_ACROSS) {
    const int x = i % SPANS_ACROSS * SPAN, tile_row = i / SPANS_ACROSS;
    const int y = min(target_x * parts + tile_row, from.height - 1);
    const Lanes elements = load_elements(source, from, source_x + x,
                                         flipping.reverse_rows ? from.height - 1 - y : y, 0, from.width);
    store_local_words(
        tiles + (tile_row & (parts - 1)) * TILE_WORDS + (tile_row >> part_shift) * TILE_PITCH + x, elements);
  }
  sync_group();

  FOR_EACH_IN_GROUP (i, parts * TURN_TILE * SPANS_ACROSS) {
    const int x = i % SPANS_ACROSS * SPAN, tile_row = i / SPANS_ACROSS;
    const int y = source_x * parts + tile_row;
    if (y >= to.height || target_x + x >= to.width) continue;
    store_elements(
        target, to, target_x + x, flipping.reverse_columns ? to.height - 1 - y : y, 0, to.width,
        turned(tiles + x * TILE_PITCH + (tile_row >> part_shift), tile_row & (parts - 1), flipping));
  }
}
