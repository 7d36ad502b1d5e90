// What filters of any format need around their own kernels: a conversion, and a look at alpha.
#include "arguments/rows.h"
#include "common/grid.h"
#include "common/load.h"
#include "common/store.h"

KERNEL convert(GLOBAL const uchar* source, FrameLayout from, GLOBAL uchar* target, FrameLayout to,
               ColorMatrix matrix) {
  FOR_EACH_PATCH (place, to) {
    store_pixels(target, to, place,
                 convert_patch(load_pixels(source, from, place), matrix, from.chroma_shift_x));
  }
}

/// Sets `found` to `stamp` unless every alpha is full.
KERNEL find_translucency(GLOBAL const uchar* source, SampleGrid alphas, int full_bits, GLOBAL uint* found,
                         int stamp) {
  const int rows = IS_CPU_SHAPE ? 1 : TILE_ROWS;
  FOR_EACH_ACROSS (x, SPAN, thread_y() * rows < alphas.height ? alphas.width : 0) {
    Lanes loaded[TILE_ROWS], lacking = 0;
    load_element_rows(loaded, rows, source, alphas, x, thread_y() * rows);
    UNROLL
    for (int r = 0; r < rows; ++r) lacking |= ~loaded[r] & full_bits;
    lacking &= ~spare_bits_at(alphas, x);
    if (!every((lacking == 0) | (x + lane_index() >= alphas.width))) store_relaxed(found, stamp);
  }
}
