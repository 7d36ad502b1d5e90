// From any format to any other, or to the same in another place.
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

/// One plane's elements, whatever they mean.
KERNEL copy_plane(GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target, SampleGrid to) {
  const int y = thread_y();
  FOR_EACH_ACROSS (x, SPAN, y < to.height ? to.width : 0) {
    store_elements(target, to, x, y, 0, to.width, load_elements(source, from, x, y, 0, to.width));
  }
}
