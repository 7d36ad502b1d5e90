// Draws boxes, texts and pictures over a frame, where it lies.
#define BY_FAMILY
#define MOST_REGISTERS 64

#include "arguments/drawing.h"
#include "common/lanes_real.h"
#include "common/tile_lists.h"

/// The mark's colours, with their opacity in the place of alpha.
FUNCTION DeepSpan ink_of(Mark mark, GLOBAL const int* sheet, DeepMatrix from_rgb, DeepPlace place,
                         int width) {
  const Lanes x = min(place.x + lane_index(), (Lanes)(width - 1)), y = (Lanes)place.y;
  const Bounds bounds = mark.bounds;
  const Lanes elements = mark.origin + clamp(place.y, bounds.top, bounds.bottom - 1) * mark.pitch +
                         bounded(x, bounds.left, bounds.right - 1);
  DeepSpan ink;
  FOR_EACH_PART(c, 3) ink.part[c] = mark.color.part[c];
  Lanes opacity =
      pick(is_among(x, mark.hole.left, mark.hole.right) & is_among(y, mark.hole.top, mark.hole.bottom), 0,
           mark.opacity);
  if (mark.kind == MARK_TEXT)
    ink = blend_deep(ink, mark.letters, gather_bytes((GLOBAL const uchar*)sheet, elements));
  if (mark.kind == MARK_PICTURE) {
    const Lanes argb = looked_up(sheet, elements);
    ink = convert_deep_span(parts_of(permute_bytes(argb, 0x3012)), from_rgb);
    opacity = byte_of(argb, 3);
  }
  ink.part[3] =
      pick(is_among(x, bounds.left, bounds.right) & is_among(y, bounds.top, bounds.bottom), opacity, 0);
  return ink;
}

FUNCTION DeepSpan over(DeepSpan ink, DeepSpan span, FrameLayout frame) {
  Lanes weight = ink.part[3];
  if (frame.alpha_kind == ALPHA_STORED && !every(span.part[3] == largest_sample(frame.sample_type))) {
    const Lanes shown = 255 * weight + narrow(span.part[3], frame.sample_type, false) * (255 - weight);
    span.part[3] += ((largest_sample(frame.sample_type) - span.part[3]) * weight + 127) / 255;
    weight = quotient(255 * weight, 255, max(shown, (Lanes)1));
  }
  FOR_EACH_PART(c, 3) span.part[c] = (span.part[c] * (255 - weight) + ink.part[c] * weight + 127) / 255;
  return span;
}

FUNCTION void draw_pair(GLOBAL uchar* target, FrameLayout to, Mark mark, Bounds strip,
                        GLOBAL const int* sheet, DeepMatrix from_rgb) {
  FOR_EACH_OF_PAIR(place, strip.left, strip.top, to)
  store_deep(target, to, &place,
             over(ink_of(mark, sheet, from_rgb, place, to.width), load_deep(target, to, place), to));
}

/// A warp takes a square, so that few of them meet a box's sides.
KERNEL draw_marks(GLOBAL uchar* target, FrameLayout to, GLOBAL const int* table, ListedTiles listed,
                  GLOBAL const int* sheet, DeepMatrix from_rgb) {
  const int corner = corner_of_tile(table, listed);
  FOR_EACH_LINK(link, table, listed) {
    GLOBAL const Mark* mark = (GLOBAL const Mark*)(table + table[link]);
    const Bounds bounds = mark->bounds, hole = mark->hole;
    FOR_EACH_STRIP(index, 2) {
      const Bounds strip = strip_within(corner, index, 2, 16, bounds);
      if (strip.top >= strip.bottom || (strip.left >= hole.left && strip.right <= hole.right &&
                                        strip.top >= hole.top && strip.top + 2 <= hole.bottom))
        continue;
      if (has_traits(to, NV12_TRAITS)) {
        draw_pair(target, known_as(to, NV12_TRAITS), *mark, strip, sheet, from_rgb);
      } else if (has_traits(to, RGBA_TRAITS)) {
        draw_pair(target, known_as(to, RGBA_TRAITS), *mark, strip, sheet, from_rgb);
      } else {
        draw_pair(target, to, *mark, strip, sheet, from_rgb);
      }
    }
  }
}
