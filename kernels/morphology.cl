// Morphology of 8-bit gray levels.
#define BY_FAMILY
#define MOST_REGISTERS 64
#define LEVEL_BYTES 1
#include "common/load.h"
#include "common/store.h"
#include "morphology/passes.h"

KERNEL dilate(GLOBAL const uchar* source, GLOBAL uchar* target, Tiling tiling, Passes passes, Dilation how,
              GLOBAL const uchar* other, ByteRows others) {
  GROUP_SHARED int room[ROOM_WORDS];
  dilate_area(room, area_of_group(tiling), source, target, tiling, passes, how, other, others);
}

/// Shows a plane of levels in any format, with the source's alpha if it has one.
KERNEL show_levels(GLOBAL const uchar* levels, FrameLayout plane, GLOBAL const uchar* source,
                   FrameLayout from, GLOBAL uchar* target, FrameLayout to) {
  FOR_EACH_PATCH (place, to) {
    Patch shown = load_rows(levels, plane, ACCESS_GRAY, true, place);
    if (from.alpha_kind == ALPHA_STORED && to.alpha_kind == ALPHA_STORED) {
      const Patch pixels = load_pixels(source, from, place);
      FOR_EACH_ROW (r) shown.row[r] = (shown.row[r] & 255) | alpha_of(pixels.row[r]);
    }
    store_levels(target, to, place, shown);
  }
}
