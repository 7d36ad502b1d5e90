// Scales many pictures in one launch, each as scale.cl would. A row of groups takes one plane.
#define MOST_REGISTERS 80  // SCALE_GROUPS_PER_UNIT counts on it.

#include "common/deep.h"
#include "common/grid.h"
#include "common/sources.h"
#include "scale/tiles.h"

FUNCTION void make_share(LOCAL TileRoom* room, GLOBAL const uchar* source, GLOBAL uchar* target,
                         GLOBAL const int* tables, BatchedPlane own, int group) {
  const Scaling scaling = {own.alpha, own.from_type, own.sample_mask, own.to_type, own.largest, own.filler};
  const Block first = {own.plane, group / own.tiles * own.blocks};
  make_tiles(room, source + ((ulong)own.distance_high << 32 | own.distance_low), target, tables + own.tables,
             scaling, first, own.blocks, group % own.tiles);
}

KERNEL batch_opaque(SOURCES, GLOBAL const int* planes, int first, GLOBAL const int* tables,
                    GLOBAL uchar* atlas, GLOBAL uchar* frame) {
  GROUP_SHARED TileRoom room;
  BatchedPlane own = ((GLOBAL const BatchedPlane*)planes)[first + group_y()];
  if (group_x() >= own.groups) return;
  own.alpha.bits = 0;
  make_share(&room, source_in(own.slot), own.is_for_frame ? frame : atlas, tables, own, group_x());
}

/// The same for pixels that hold their alpha.
KERNEL batch_with_alpha(SOURCES, GLOBAL const int* planes, int first, GLOBAL const int* tables,
                        GLOBAL uchar* atlas) {
  GROUP_SHARED TileRoom room;
  BatchedPlane own = ((GLOBAL const BatchedPlane*)planes)[first + group_y()];
  if (group_x() >= own.groups) return;
  if (SPECIALISES || IS_CPU_SHAPE) {  // As in scale_with_alpha.
    own.from_type = SAMPLE_8;
    own.plane.from.step = 4;
  }
  make_share(&room, source_in(own.slot), atlas, tables, own, group_x());
}
