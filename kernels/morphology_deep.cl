// Morphology of deep gray levels.
#define MOST_REGISTERS 64
#define LEVEL_BYTES 2
#include "morphology/passes.h"

KERNEL dilate_deep(GLOBAL const uchar* source, GLOBAL uchar* target, Tiling tiling, Passes passes,
                   Dilation how, GLOBAL const uchar* other, ByteRows others) {
  GROUP_SHARED int room[ROOM_WORDS];
  dilate_area(room, area_of_group(tiling), source, target, tiling, passes, how, other, others);
}
