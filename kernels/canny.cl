// Canny's edges: candidates from either front end, hysteresis, and then the picture.
#include "canny/hysteresis.h"
#include "canny/measured.h"
#include "canny/staged.h"
#include "common/deep.h"
#ifdef HAS_THREAD_GROUPS
#include "canny/fused.h"
#endif

/// 255 on an edge, else 0.
FUNCTION Patch edge_levels(GLOBAL const ulong* edges, CannyPlanes planes, Place place) {
  const Lanes columns =
      load_shorts((GLOBAL const uchar*)(edges + block_index(planes, place.x, place.y[0])), true);
  Patch levels;
  FOR_EACH_ROW (r) levels.row[r] = pick((columns & 1 << place.y[r] % BLOCK_HEIGHT) != 0, 255, 0);
  return levels;
}

KERNEL paint_edges(GLOBAL const ulong* edges, CannyPlanes planes, GLOBAL uchar* target, FrameLayout to) {
  FOR_EACH_PATCH (place, to) {
    Patch levels = edge_levels(edges, planes, place);
    FOR_EACH_ROW (r) levels.row[r] |= OPAQUE;
    store_levels(target, to, place, levels);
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
  FOR_EACH_DEEP_SPAN(place, to) {
    const DeepSpan pixels = convert_deep_span(load_deep(source, from, place), matrix);
    const Lanes on_edge = edge_levels(edges, planes, place_at(place.x, place.y, to.height)).row[0];
    store_deep(target, to, &place, blend_deep(pixels, ink, opacity_of(painting, on_edge, place.x, to.width)));
  }
}
