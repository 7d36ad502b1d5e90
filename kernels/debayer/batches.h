// Reads a Tile's spans in batches whose loads overlap.
#pragma once

#include "common/grid.h"
#include "common/tile.h"

#define SPANS_IN_FLIGHT (IS_CPU_SHAPE ? 1 : 5)

/// Visits the first of each batch of a tile's spans that load_batch gives this thread.
#define FOR_EACH_BATCH(first, tile)                                                   \
  KEEP_LOOP for (int first = member(); first < (tile).rows * ((tile).columns / SPAN); \
                 first += SPANS_IN_FLIGHT * members())

/// Visits the spans of one batch: `loaded[j]` is span `span` of the tile.
#define FOR_EACH_IN_BATCH(j, span, first, tile)                                \
  UNROLL                                                                       \
  for (int j = 0, span = (first); j < SPANS_IN_FLIGHT; ++j, span += members()) \
    if (span < (tile).rows * ((tile).columns / SPAN))

/// With `access` a constant other than ELEMENTS_ANY, the loads overlap.
FUNCTION void load_batch_as(Lanes* loaded, int first, Tile tile, GLOBAL const uchar* data, SampleGrid grid,
                            const int access) {
  const uint spans = tile.columns / SPAN;
  UNROLL
  for (int j = 0; j < SPANS_IN_FLIGHT; ++j) {
    const uint span = min(first + j * members(), tile.rows * (int)spans - 1);
    const int x = tile.left + span % spans * SPAN, y = stand_in(tile, tile.top + span / spans, grid.height);
    GLOBAL const uchar* at = data + element_offset(grid, clamp(x, 0, (grid.width - 1) / SPAN * SPAN), y);
    loaded[j] = access == ELEMENTS_BYTES ? load_bytes(at)
                : access == ELEMENTS_SHORTS
                    ? load_shorts(at, false)
                    : load_elements(data, grid, x, y, 0, grid.width) & (int)(~0u >> (32 - 8 * grid.bytes));
  }
}

/// Each lane gets one sample's plain value.
FUNCTION void load_batch(Lanes* loaded, int first, Tile tile, GLOBAL const uchar* data, SampleGrid grid,
                         const int sample_type) {
  // Only a span that is one word may straddle the grid's side.
  const bool is_simple =
      (grid.width % SPAN == 0 || tile.left + tile.columns <= grid.width || SPAN * grid.bytes == 4) &&
      exceeds_halo(tile, grid.height);
  Tile simple = tile;
  simple.frame_exceeds_halo = true;
  if (is_simple && grid.access == ELEMENTS_BYTES) {
    load_batch_as(loaded, first, simple, data, grid, ELEMENTS_BYTES);
    return;
  }
  if (is_simple && grid.access == ELEMENTS_SHORTS) {
    load_batch_as(loaded, first, simple, data, grid, ELEMENTS_SHORTS);
  } else {
    load_batch_as(loaded, first, tile, data, grid, ELEMENTS_ANY);
  }
  UNROLL
  for (int j = 0; j < SPANS_IN_FLIGHT; ++j) loaded[j] = decode(loaded[j], sample_type);
}
