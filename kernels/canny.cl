// Canny's edges from the candidates of canny_fused.cl or canny/staged.h: hysteresis, and then the picture.
#define BY_FAMILY
#define MOST_REGISTERS 80

#include "canny/hysteresis.h"
#include "canny/settle_and_paint.h"
#include "canny/staged.h"
#include "common/deep.h"

/// The bits of the span from column `x`, in the row of blocks that has row `y`.
FUNCTION Lanes edge_columns(GLOBAL const ulong* edges, CannyPlanes planes, int x, int y) {
  return load_shorts((GLOBAL const uchar*)(edges + block_index(planes, x, y)), true);
}

/// 255 on an edge, else 0.
FUNCTION Patch edge_levels(GLOBAL const ulong* edges, CannyPlanes planes, Place place) {
  const Lanes columns = edge_columns(edges, planes, place.x, place.y[0]);
  Patch levels;
  FOR_EACH_ROW (r) levels.row[r] = pick((columns & 1 << place.y[r] % BLOCK_HEIGHT) != 0, 255, 0);
  return levels;
}

/// A thread takes so many `rows` of one block.
KERNEL paint_edges(GLOBAL const ulong* edges, CannyPlanes planes, int rows, GLOBAL uchar* target,
                   FrameLayout to) {
  const int top = thread_y() * rows;
  FOR_EACH_ACROSS (x, SPAN, top < to.height ? to.width : 0) {
    Lanes columns = edge_columns(edges, planes, x, top) >> top % BLOCK_HEIGHT;
    KEEP_LOOP for (int y = top; y < min(top + rows, to.height); y += ROWS, columns >>= ROWS) {
      store_patch(target, to, place_at(x, y, to.height), black_and_white(columns, to), true);
      if (IS_CPU_SHAPE) break;  // Its `rows` are one patch's, and a loop would be set up for each span.
    }
  }
}

FUNCTION Lanes opacity_of(Painting painting, Lanes on_edge, int x, int width) {
  const Lanes level = repeat_last_column(on_edge, x, width);
  return painting.mode == PAINT_MASK ? 255 - level : level & (painting.color >> 24);
}

KERNEL paint_over_source(GLOBAL const ulong* edges, CannyPlanes planes, GLOBAL const uchar* source,
                         FrameLayout from, ColorMatrix matrix, GLOBAL uchar* target, FrameLayout to,
                         Painting painting) {
  FOR_EACH_PATCH (place, to) {
    Patch pixels = convert_patch(load_pixels(source, from, place), matrix, from.chroma_shift_x);
    const Patch on_edge = edge_levels(edges, planes, place);
    FOR_EACH_ROW (r)
      pixels.row[r] =
          blend(pixels.row[r], painting.color, opacity_of(painting, on_edge.row[r], place.x, to.width));
    store_pixels(target, to, place, pixels);
  }
}

/// As paint_over_source, at full depth. `ink` is the painting's colour at the target's.
KERNEL paint_over_deep_source(GLOBAL const ulong* edges, CannyPlanes planes, GLOBAL const uchar* source,
                              FrameLayout from, DeepMatrix matrix, GLOBAL uchar* target, FrameLayout to,
                              Painting painting, DeepColor ink) {
  if (!MAY_BE_DEEP) return;
  FOR_EACH_DEEP_SPAN(place, to) {
    const DeepSpan pixels = convert_deep_span(load_deep(source, from, place), matrix);
    const Lanes on_edge = edge_levels(edges, planes, place_at(place.x, place.y, to.height)).row[0];
    store_deep(target, to, &place, blend_deep(pixels, ink, opacity_of(painting, on_edge, place.x, to.width)));
  }
}
