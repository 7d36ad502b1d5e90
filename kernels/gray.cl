#define BY_FAMILY

#include "common/load.h"
#include "common/store.h"

KERNEL gray(GLOBAL const uchar* source, FrameLayout from, Weighing weighing, GLOBAL uchar* target,
            FrameLayout to) {
  FOR_EACH_PATCH (place, to) store_levels(target, to, place, load_levels(source, from, weighing, place));
}
