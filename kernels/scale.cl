// Separable scaling by tables of weights. Sums go down the columns first. A cell holds one source column's
// sums for four target rows, and sums of cells then go across.
#define MOST_REGISTERS 80  // SCALE_GROUPS_PER_UNIT counts on it.

#include "common/deep.h"
#include "common/grid.h"
#include "scale/shrink.h"
#include "scale/tiles.h"
#include "scale/weighted.h"
#ifdef HAS_THREAD_GROUPS
#include "scale/two_taps.h"
#endif

KERNEL scale_tiles(GLOBAL const uchar* source, GLOBAL uchar* target, GLOBAL const int* tables,
                   Scaling scaling, int blocks) {
  GROUP_SHARED TileRoom room;
  const Block first = block_of_group(&scaling, group_y(), blocks);
  Scaling opaque = scaling;
  opaque.alpha.bits = 0;
  make_tiles(&room, source, target, tables, opaque, first, blocks, group_x());
}

/// The same for pixels that hold their alpha.
KERNEL scale_with_alpha(GLOBAL const uchar* source, GLOBAL uchar* target, GLOBAL const int* tables,
                        Scaling scaling, int blocks) {
  GROUP_SHARED TileRoom room;
  if (SPECIALISES || IS_CPU_SHAPE) {  // As constants, these remove code. With groups, they crash PoCL 3.1.
    scaling.from_type = SAMPLE_8;
    scaling.plane[0].from.step = 4;
  }
  const Block first = {scaling.plane[0], group_y() * blocks};
  make_tiles(&room, source, target, tables, scaling, first, blocks, group_x());
}

/// For a row of elements that have a constant size of 1, 2 or 4 bytes. Without AVX-512, a CPU would take
/// three times as long to move them in vectors.
FUNCTION void pick_one_by_one(GLOBAL const uchar* source, SampleGrid from, GLOBAL const int* tables,
                              Picking picking, GLOBAL uchar* target, SampleGrid to, int y, const int bytes) {
  GLOBAL const uchar* row = source + element_offset(from, 0, tables[picking.rows + y]);
  GLOBAL const uint* columns = (GLOBAL const uint*)(tables + picking.columns);
  GLOBAL uchar* made = target + element_offset(to, 0, y);
  PRAGMA(unroll 8) for (size_t x = 0; x < (size_t)to.width; ++x) {
    ONE_BY_ONE GLOBAL const uchar* at = row + (size_t)columns[x] * bytes;
    const int stored = bytes == 4   ? *(ONE_BY_ONE GLOBAL const int*)at
                       : bytes == 2 ? *(ONE_BY_ONE GLOBAL const ushort*)at
                                    : *at;
    const int element = (stored & picking.kept_bits) | picking.forced_bits;
    if (bytes == 4) ((GLOBAL int*)made)[x] = element;
    if (bytes == 2) ((GLOBAL ushort*)made)[x] = element;
    if (bytes == 1) made[x] = element;
  }
}

/// The elements of a row at `columns`.
FUNCTION Lanes elements_at(GLOBAL const uchar* row, SampleGrid from, Lanes columns) {
  // The word that starts with a row's last triple may reach past the buffer.
  const bool by_words = IS_CPU_SHAPE && from.access == ELEMENTS_TRIPLES && every(columns < from.width - 1);
  return by_words ? gather_words(row, from, columns, 0) : gather_elements(row, from, columns, 0);
}

FUNCTION void pick_row(GLOBAL const uchar* source, SampleGrid from, GLOBAL const int* tables, Picking picking,
                       GLOBAL uchar* target, SampleGrid to, int left, int y) {
  const int row = tables[picking.rows + y];
  for (int x = left; x < to.width; x = next_across(x, SPAN, to.width)) {
    const Lanes columns = load_words((GLOBAL const uchar*)(tables + picking.columns + x), true);
    const Lanes elements = elements_at(source + row * from.stride, from, columns);
    store_elements(target, to, x, y, 0, to.width, (elements & picking.kept_bits) | picking.forced_bits);
  }
}

/// The nearest elements of one grid.
KERNEL pick_nearest(GLOBAL const uchar* source, SampleGrid from, GLOBAL const int* tables, Picking picking,
                    GLOBAL uchar* target, SampleGrid to) {
  const int x = first_across(SPAN), y = thread_y();
  const int access =
      IS_CPU_SHAPE && from.access == to.access && to.spare_bits == 0 ? to.access : ELEMENTS_ANY;
  if (y >= to.height) return;
  if (access == ELEMENTS_WORDS) {
    pick_one_by_one(source, from, tables, picking, target, to, y, 4);
  } else if (access == ELEMENTS_SHORTS) {
    pick_one_by_one(source, from, tables, picking, target, to, y, 2);
  } else if (access == ELEMENTS_BYTES) {
    pick_one_by_one(source, from, tables, picking, target, to, y, 1);
  } else {
    pick_row(source, from, tables, picking, target, to, x, y);
  }
}

/// Converts a picture that has been scaled into planes of 16 bits, and fills the target around it. Those
/// planes are as large as the target, with rows of whole spans.
KERNEL convert_picture(GLOBAL const uchar* source, FrameLayout from, DeepMatrix matrix, Window picture,
                       DeepColor fill, GLOBAL uchar* target, FrameLayout to) {
  FOR_EACH_DEEP_SPAN(place, to) {
    DeepSpan span;
    FOR_EACH_PART(c, 4) span.part[c] = fill.part[c];
    if (place.y >= picture.top && place.y < picture.bottom && place.x + SPAN > picture.left &&
        place.x < picture.right) {
      DeepSpan scaled = parts_of(0);
      scaled.part[3] = 65535;
      FOR_EACH_PART(c, 4) {
        GLOBAL const uchar* at = source + part_offset(from, c, place.x, place.y);
        if (has_part(from, c))
          scaled.part[c] = c % 3 != 0 && from.chroma_shift_x ? load_shorts_twice(at) : load_shorts(at, true);
      }
      scaled = convert_deep_span(scaled, matrix);
      const Lanes columns = min(place.x + lane_index(), (Lanes)(to.width - 1));
      const Mask is_inside = (columns >= picture.left) & (columns < picture.right);
      FOR_EACH_PART(c, 4)
      span.part[c] = pick(is_inside, repeat_last_column(scaled.part[c], place.x, to.width), span.part[c]);
    }
    store_deep(target, to, &place, span);
  }
}

/// Fills each grid around its picture.
KERNEL fill_bars(GLOBAL uchar* target, Bars bars) {
  const int y = thread_y();
  KEEP_LOOP for (int g = 0; g < bars.count; ++g) {
    const BarredGrid barred = bars.grid[g];
    const Lanes fill = encode(barred.fill, bars.sample_type);
    const int width = barred.grid.width,
              left = y < barred.picture.top || y >= barred.picture.bottom ? width : barred.picture.left;
    FOR_EACH_ACROSS (x, SPAN, y < barred.grid.height ? width : 0) {
      KEEP_LOOP for (int side = 0; side < 2; ++side) {
        const int begin = side == 0 ? 0 : max(barred.picture.right, left), end = side == 0 ? left : width;
        if (x < end && x + SPAN > begin) store_elements(target, barred.grid, x, y, begin, end, fill);
      }
    }
  }
}
