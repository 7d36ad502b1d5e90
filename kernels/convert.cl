// The conversion that filters of any format need around their own kernels.
#include "common/load.h"
#include "common/store.h"

KERNEL convert(GLOBAL const uchar* source, FrameLayout from, GLOBAL uchar* target, FrameLayout to,
               ColorMatrix matrix) {
  FOR_EACH_PATCH (place, to) {
    store_pixels(target, to, place,
                 convert_patch(load_pixels(source, from, place), matrix, from.chroma_shift_x));
  }
}
