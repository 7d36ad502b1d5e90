// What any element may need of a frame's planes, whatever their format: copies, and a look at alpha.
#include "arguments/align.h"
#include "common/grid.h"

/// One plane's elements, whatever they mean.
KERNEL copy_plane(GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target, SampleGrid to) {
  const int y = thread_y();
  FOR_EACH_ACROSS (x, SPAN, y < to.height ? to.width : 0) {
    store_elements(target, to, x, y, 0, to.width, load_elements(source, from, x, y, 0, to.width));
  }
}

/// From rows that start anywhere to rows that start on words. The launch has the rows of all planes, one
/// after another.
KERNEL align_rows(GLOBAL const uchar* source, GLOBAL uchar* target, Aligning aligning) {
  int y = thread_y();
  AlignedPlane own = aligning.plane[0];
  UNROLL
  for (int p = 1; p < 4; ++p) {
    if (y < own.to.height) break;
    y -= own.to.height;
    own = aligning.plane[p];
  }
  const ByteRows from = own.from;
  const SampleGrid to = own.to;
  const uint start = from.offset + y * from.stride, skew = start % 4;
  const SampleGrid row = {(int)(skew + from.bytes + 3) / 4, 1, ELEMENTS_WORDS, 4, start - skew, 0, 4, 1, 0};
  FOR_EACH_ACROSS (x, SPAN, y < to.height ? to.width : 0) {
    const int next = *(GLOBAL const int*)(source + element_offset(row, min(x + SPAN, row.width - 1), 0));
    const Lanes words = load_elements(source, row, x, 0, 0, row.width);
    store_words(target + element_offset(to, x, y), slide_words(words, next, 8 * skew, aligning.moved_bits),
                true);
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
