// Lays pictures over one another. A pixel is stored once, when its last layer is on it. Until then its
// colours are on a scale of 16 bits, and not multiplied by its opacity.
#define MOST_REGISTERS 64

#include "arguments/compositing.h"
#include "common/lanes_real.h"
#include "common/sources.h"
#include "common/tile_lists.h"
#include "scale/anywhere.h"

FUNCTION Lanes rounded_product(Lanes value, Lanes opacity) {
  return (value * opacity + FULL_OPACITY / 2) >> OPACITY_BITS;
}

/// In the frame's colours, but with its own alpha.
FUNCTION DeepSpan picture_at(GLOBAL const uchar* data, GLOBAL const Layer* layer, int x, int y) {
  DeepSpan span;
  if (has_traits(layer->from, RGBA_TRAITS)) {
    span = load_anywhere(data, known_as(layer->from, RGBA_TRAITS), x, y);
  } else {
    span = load_anywhere(data, layer->from, x, y);
  }
  const Lanes alpha = span.part[3];
  if (!layer->matrix.is_identity) span = convert_deep_span(span, layer->matrix);
  span.part[3] = alpha;
  return span;
}

/// `ink` has its opacity in the place of alpha, and that is 0 where it `is_outside`.
FUNCTION DeepSpan laid_over(DeepSpan ink, DeepSpan ground, Mask is_outside, int blending) {
  const Lanes opacity = ink.part[3];
  if (every(opacity == FULL_OPACITY)) return ink;
  const Lanes below = blending == BLEND_SOURCE ? pick(is_outside, ground.part[3], 0) : ground.part[3];
  Lanes weight = opacity;
  if (!every(below == FULL_OPACITY)) {
    const Lanes shown = opacity + below - rounded_product(opacity, below);
    weight = quotient(opacity, FULL_OPACITY, max(shown, (Lanes)1));
    ground.part[3] = blending == BLEND_ADD ? min(opacity + below, (Lanes)FULL_OPACITY) : shown;
  }
  FOR_EACH_PART(c, 3) ground.part[c] += rounded_product(ink.part[c] - ground.part[c], weight);
  return ground;
}

FUNCTION void store_finished(GLOBAL uchar* target, FrameLayout to, DeepPlace* place, DeepSpan span,
                             DeepColor black) {
  const int spare_bits = 16 - bits_of(to.sample_type);
  FOR_EACH_PART(c, 3) span.part[c] = (span.part[c] + (1 << spare_bits >> 1)) >> spare_bits;
  if (every(span.part[3] == FULL_OPACITY)) {
    span.part[3] = largest_sample(to.sample_type);
  } else {
    span.part[3] = rounded_product(largest_sample(to.sample_type), span.part[3]);
    FOR_EACH_PART(c, 3) span.part[c] = pick(span.part[3] == 0, black.part[c], span.part[c]);
  }
  FOR_EACH_PART(c, 2) span.part[1 + c] = repeat_last_column(span.part[1 + c], place->x, to.width);
  store_deep(target, to, place, span);
}

/// A picture with alpha is often opaque after all. If the strip's top layer is such a one, in the frame's own
/// colours, this copies it and gives true.
FUNCTION bool copy_opaque_pixels(GLOBAL const uchar* data, GLOBAL const Layer* layer, Bounds strip,
                                 GLOBAL uchar* target, FrameLayout to) {
  const Bounds bounds = layer->bounds;
  if (layer->from.access != ACCESS_QUADS || layer->from.alpha_kind != ALPHA_STORED ||
      !layer->matrix.is_identity || 255 * layer->gain < (FULL_OPACITY << OPACITY_BITS) - FULL_OPACITY / 2 ||
      strip.left < bounds.left || strip.right > bounds.right || strip.top < bounds.top ||
      strip.top + 2 > bounds.bottom)
    return false;
  const int x = strip.left - layer->left, y = strip.top - layer->top;
  const bool is_aligned = WIDE_ACCESS_IS_FREE || (layer->from.rows_aligned && (x & 3) == 0);
  const Lanes upper = load_span(data, layer->from, ACCESS_QUADS, is_aligned, x, y),
              lower = load_span(data, layer->from, ACCESS_QUADS, is_aligned, x, y + 1);
  if (!every((upper & lower & OPAQUE) == OPAQUE)) return false;
  store_span(target, to, ACCESS_QUADS, strip.left, strip.top, upper);
  store_span(target, to, ACCESS_QUADS, strip.left, strip.top + 1, lower);
  return true;
}

/// The highest layer that meets the strip, if that is a picture with no mask. Otherwise 0.
FUNCTION int plain_top_layer(GLOBAL const int* table, int first_link, Bounds strip) {
  int top = 0, is_masked = false;
  KEEP_LOOP for (int link = first_link; link != 0; link = table[link + 1]) {
    GLOBAL const Layer* layer = (GLOBAL const Layer*)(table + table[link]);
    const Bounds bounds = layer->bounds;
    const int kind = layer->kind;
    if (strip.bottom > bounds.top && strip.top < bounds.bottom && strip.right > bounds.left &&
        strip.left < bounds.right)
      top = kind == LAYER_PICTURE && !is_masked ? table[link] : 0;
    is_masked = kind == LAYER_MASK;
  }
  return top;
}

/// A column of groups shares a tile. With `has_underlay`, the frame holds opaque pictures already wherever it
/// has no background.
KERNEL blend_layers(SOURCES, GLOBAL uchar* target, FrameLayout to, GLOBAL const int* table,
                    ListedTiles listed, Backdrop backdrop, int has_underlay) {
  const int corner = corner_of_tile(table, listed), spare_bits = 16 - bits_of(to.sample_type);
  const Bounds frame = {0, 0, to.width, to.height};
  for (int index = group_y() * members() + member(); index < STRIPS_IN_TILE(2);
       index += groups_y() * members()) {
    const Bounds strip = strip_within(corner, index, 2, LISTED_TILE_WIDTH, frame);
    if (strip.top >= strip.bottom) continue;
    if (to.access == ACCESS_QUADS) {
      const int top = plain_top_layer(table, first_link_of_tile(table, listed), strip);
      GLOBAL const Layer* layer = (GLOBAL const Layer*)(table + top);
      const int slot = top != 0 ? layer->slot : 0;
      if (top != 0 && copy_opaque_pixels(source_in(slot), layer, strip, target, to)) continue;
    }
    FOR_EACH_OF_PAIR(place, strip.left, strip.top, to) {
      const Lanes columns = place.x + lane_index();
      DeepSpan ground = has_underlay ? load_deep(target, to, place) : parts_of(0);
      FOR_EACH_PART(c, 3) ground.part[c] <<= spare_bits;
      ground.part[3] = FULL_OPACITY;
      Lanes mask = FULL_OPACITY;
      FOR_EACH_LINK(link, table, listed) {
        GLOBAL const Layer* layer = (GLOBAL const Layer*)(table + table[link]);
        const Bounds bounds = layer->bounds;
        if (place.y < bounds.top || place.y >= bounds.bottom || strip.right <= bounds.left ||
            strip.left >= bounds.right)
          continue;
        const int kind = layer->kind, slot = layer->slot;
        DeepSpan ink;
        if (kind == LAYER_BACKGROUND) {
          FOR_EACH_PART(c, 4)
          ink.part[c] = pick(((columns ^ place.y) & 8) == 0, backdrop.even.part[c], backdrop.odd.part[c]);
        } else {
          ink = picture_at(source_in(slot), layer, place.x - layer->left, place.y - layer->top);
          if (kind == LAYER_MASK) {
            mask = (mask * ink.part[0] + 127) / 255;
            continue;
          }
          ink.part[3] = rounded_product(rounded_product(ink.part[3], layer->gain), mask);
          mask = FULL_OPACITY;
        }
        const Mask is_outside = (columns < bounds.left) | (columns >= bounds.right);
        FOR_EACH_PART(c, 3) ink.part[c] <<= spare_bits;
        ink.part[3] = pick(is_outside, 0, ink.part[3]);
        ground = laid_over(ink, ground, is_outside, layer->blending);
      }
      if (has_traits(to, NV12_TRAITS)) {
        store_finished(target, known_as(to, NV12_TRAITS), &place, ground, backdrop.black);
      } else if (has_traits(to, RGBA_TRAITS)) {
        store_finished(target, known_as(to, RGBA_TRAITS), &place, ground, backdrop.black);
      } else {
        store_finished(target, to, &place, ground, backdrop.black);
      }
    }
  }
}
