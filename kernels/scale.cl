// Separable scaling by tables of weights. Sums go down the columns first. A cell holds one source column's
// sums for four target rows, and sums of cells then go across.
#define MOST_REGISTERS 80  // SCALE_GROUPS_PER_UNIT counts on it.

#include "common/deep.h"
#include "common/grid.h"
#include "scale/shrink.h"
#include "scale/tiles.h"

/// The nearest elements of one grid.
KERNEL pick_nearest(GLOBAL const uchar* source, SampleGrid from, GLOBAL const int* tables, Picking picking,
                    GLOBAL uchar* target, SampleGrid to) {
  const int y = thread_y();
  FOR_EACH_ACROSS (x, SPAN, y < to.height ? to.width : 0) {
    const Lanes columns = load_words((GLOBAL const uchar*)(tables + picking.columns + x), true);
    GLOBAL const uchar* row = source + tables[picking.rows + y] * from.stride;
    // The word that starts with a row's last triple may reach past the buffer.
    const bool by_words = IS_CPU_SHAPE && from.access == ELEMENTS_TRIPLES && every(columns < from.width - 1);
    const Lanes elements =
        by_words ? gather_words(row, from, columns, 0) : gather_elements(row, from, columns, 0);
    store_elements(target, to, x, y, 0, to.width, (elements & picking.kept_bits) | picking.forced_bits);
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
