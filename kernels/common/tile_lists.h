// A group draws one tile's items. Each thread keeps its own pixels, so it sees what it has drawn.
#pragma once

#include "arguments/tile_lists.h"
#include "common/deep.h"

#define corner_of_tile(table, listed) (table)[(listed).first_tile + 2 * group_x()]
#define first_link_of_tile(table, listed) (table)[(listed).first_tile + 2 * group_x() + 1]

#define FOR_EACH_LINK(link, table, listed) \
  KEEP_LOOP for (int link = first_link_of_tile(table, listed); link != 0; link = (table)[link + 1])

/// A strip is one span wide and some even number of rows high.
#define STRIPS_IN_TILE(rows) (LISTED_TILE_WIDTH / SPAN * (LISTED_TILE_HEIGHT / (rows)))
#define FOR_EACH_STRIP(strip, rows) FOR_EACH_IN_GROUP (strip, STRIPS_IN_TILE(rows))

/// The pairs of rows of a strip that `bounds` touches, which are inside the frame. It has none if they miss
/// it. Strips are numbered across a column of `run` pixels, then down it, and then on to the next column.
FUNCTION Bounds strip_within(int corner, int strip, const int rows, const int run, Bounds bounds) {
  const uint band = (uint)strip / (run / SPAN), bands = LISTED_TILE_HEIGHT / rows;
  const int x = (corner & 0xffff) + band / bands * run + (uint)strip % (run / SPAN) * SPAN;
  const int y = (corner >> 16) + band % bands * rows;
  const Bounds part = {x, max(y, bounds.top & ~1), x + SPAN,
                       x < bounds.right && x + SPAN > bounds.left ? min(y + rows, bounds.bottom) : 0};
  return part;
}

/// The two rows from `top`, in the order that store_deep wants.
#define FOR_EACH_OF_PAIR(place, left, top, frame)                                            \
  KEEP_LOOP for (DeepPlace place = {left, min((top) + 1, (frame).height - 1)}; place.y >= 0; \
                 place.y = place.is_upper ? -1 : (top), place.is_upper = true)

FUNCTION Mask is_among(Lanes places, int first, int end) { return (places >= first) & (places < end); }
