// Reads a rectangle and the halo around it into local memory, for filters that look at neighbours.
//
// The whole group, of any size, calls a load_ function, and may read the cells when it returns. Before it
// loads into the same cells again it calls sync_group. Cells farther than the halo outside the frame are
// unspecified. Sizes and a border that are constants give the fastest code.
#pragma once

#include "arguments/tile.h"
#include "common/border.h"
#include "common/grid.h"
#include "common/load.h"

/// The cells that a tile needs. Across, the halo is rounded up to whole spans.
#define HALO_COLUMNS(halo) (((halo) + SPAN - 1) / SPAN * SPAN)
#define TILE_COLUMNS(width, halo) ((width) + 2 * HALO_COLUMNS(halo))
#define TILE_CELLS(width, height, halo) (TILE_COLUMNS(width, halo) * ((height) + 2 * (halo)))

/// The part of the frame that the cells hold, row after row.
typedef struct {
  int left;
  int top;
  int columns;
  int rows;
  int halo;
  int border;  ///< A HALO_ constant.
  int fill;    ///< A cell's value for HALO_CONSTANT.
  /// A caller may promise that the frame is wider and taller than the halo, which removes code.
  bool frame_exceeds_halo;
} Tile;

/// The rectangle overlaps the frame, and `x` and `width` are multiples of SPAN.
FUNCTION Tile tile_around(int x, int y, int width, int height, int halo, int border, int fill) {
  Tile tile;
  tile.left = x - HALO_COLUMNS(halo);
  tile.top = y - halo;
  tile.columns = TILE_COLUMNS(width, halo);
  tile.rows = height + 2 * halo;
  tile.halo = halo;
  tile.border = border;
  tile.fill = fill;
  tile.frame_exceeds_halo = false;
  return tile;
}

/// The cell that holds the frame's (x, y).
FUNCTION int cell_at(Tile tile, int x, int y) { return (y - tile.top) * tile.columns + x - tile.left; }

FUNCTION bool exceeds_halo(Tile tile, int size) { return tile.frame_exceeds_halo || size > tile.halo; }

/// The row or column of the frame that stands in for `index`.
FUNCTION int stand_in(Tile tile, int index, int size) {
  if (tile.border != HALO_REFLECT) return clamp(index, 0, size - 1);
  return exceeds_halo(tile, size) ? reflect_once(index, size) : reflect(index, size);
}

/// A cell has a constant 1, 2 or 4 `bytes`.
FUNCTION int get_cell(LOCAL const void* cells, const int bytes, int cell) {
  return bytes == 4   ? ((LOCAL const int*)cells)[cell]
         : bytes == 2 ? ((LOCAL const short*)cells)[cell]
                      : ((LOCAL const uchar*)cells)[cell];
}

FUNCTION void set_cell(LOCAL void* cells, const int bytes, int cell, int value) {
  if (bytes == 4) ((LOCAL int*)cells)[cell] = value;
  if (bytes == 2) ((LOCAL short*)cells)[cell] = value;
  if (bytes == 1) ((LOCAL uchar*)cells)[cell] = value;
}

/// Completes a tile in which each row has been loaded from its stand-in, as far as the frame's sides.
FUNCTION void fill_border(LOCAL void* cells, const int bytes, Tile tile, int width, int height) {
  const bool is_constant = tile.border == HALO_CONSTANT;
  const int right = tile.left + tile.columns;
  const bool at_side = tile.left < 0 || right > width;
  sync_group();
  KEEP_LOOP
  FOR_EACH_IN_GROUP (row, at_side || is_constant ? tile.rows : 0) {
    const int y = tile.top + row, origin = cell_at(tile, 0, y);
    if (is_constant && (y < 0 || y >= height)) {
      for (int x = tile.left; x < right; ++x) set_cell(cells, bytes, origin + x, tile.fill);
      continue;
    }
    UNROLL
    for (int i = 0; i < 2 * tile.halo; ++i) {
      const int x = column_outside(i, tile.halo, width);
      if (x < tile.left || x >= right) continue;
      set_cell(cells, bytes, origin + x,
               is_constant ? tile.fill : get_cell(cells, bytes, origin + stand_in(tile, x, width)));
    }
  }
  sync_group();
}

enum { ROWS_IN_FLIGHT = 32 };

FUNCTION ByteLanes bytes_to_full_range(ByteLanes bytes) {
  return join_bytes(to_full_range(split_bytes(bytes)));
}

FUNCTION GLOBAL const uchar* level_span_at(GLOBAL const uchar* data, FrameLayout frame, Tile tile, int span,
                                           int row) {
  const int x = clamp(tile.left + min(span * SPAN, tile.columns - SPAN), 0, (frame.width - 1) / SPAN * SPAN);
  return data + word_offset(frame.first, x, stand_in(tile, tile.top + min(row, tile.rows - 1), frame.height));
}

/// From a plane of bytes, with all of a thread's loads issued before the first is used. A thread takes one
/// column of spans and both ends of one row, so a tile may be two spans wider than the group at no cost.
FUNCTION void load_levels_at_once(LOCAL ByteLanes* cells, Tile tile, GLOBAL const uchar* data,
                                  FrameLayout frame) {
  const int spans = tile.columns / SPAN, inner = spans - 2;
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, max(inner, tile.rows)) {
    ByteLanes column[ROWS_IN_FLIGHT], ends[2];
    if (SPECIALISES && tile.top >= 0 && tile.top + tile.rows <= frame.height) {
      GLOBAL const uchar* at = level_span_at(data, frame, tile, i + 1, 0);
      UNROLL
      for (int row = 0; row < ROWS_IN_FLIGHT; ++row, at += frame.first.stride) {
        if (row < tile.rows) column[row] = load_byte_lanes(at);
      }
    } else {
      UNROLL
      for (int row = 0; row < ROWS_IN_FLIGHT; ++row) {
        if (row < tile.rows) column[row] = load_byte_lanes(level_span_at(data, frame, tile, i + 1, row));
      }
    }
    ends[0] = load_byte_lanes(level_span_at(data, frame, tile, 0, i));
    ends[1] = load_byte_lanes(level_span_at(data, frame, tile, spans - 1, i));
    if (frame.limited_range) {
      UNROLL
      for (int row = 0; row < ROWS_IN_FLIGHT; ++row) {
        if (row < tile.rows) column[row] = bytes_to_full_range(column[row]);
      }
      ends[0] = bytes_to_full_range(ends[0]);
      ends[1] = bytes_to_full_range(ends[1]);
    }
    UNROLL
    for (int row = 0; row < ROWS_IN_FLIGHT; ++row) {
      if (row < tile.rows && i < inner) cells[row * spans + i + 1] = column[row];
    }
    if (i < tile.rows) {
      cells[i * spans] = ends[0];
      cells[i * spans + spans - 1] = ends[1];
    }
  }
}

FUNCTION void load_levels_by_patches(LOCAL ByteLanes* cells, Tile tile, GLOBAL const uchar* data,
                                     FrameLayout frame, Weighing weighing) {
  const int spans = tile.columns / SPAN;
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, (tile.rows + ROWS - 1) / ROWS * spans) {
    const int span = i % spans, row = i / spans * ROWS;
    Place place;
    place.x = clamp(tile.left + span * SPAN, 0, (frame.width - 1) / SPAN * SPAN);
    FOR_EACH_ROW (r) place.y[r] = stand_in(tile, tile.top + row + r, frame.height);
    const Patch levels = load_levels(data, frame, weighing, place);
    FOR_EACH_ROW (r) {
      if (row + r < tile.rows) cells[(row + r) * spans + span] = join_bytes(levels.row[r]);
    }
  }
}

/// Full-range gray levels of a frame of any format, a byte to a cell: `cells` has TILE_CELLS / SPAN entries.
FUNCTION void load_level_tile(LOCAL ByteLanes* cells, Tile tile, GLOBAL const uchar* data, FrameLayout frame,
                              Weighing weighing) {
  if (!IS_CPU_SHAPE && frame.access == ACCESS_GRAY && exceeds_halo(tile, frame.height) &&
      tile.rows <= ROWS_IN_FLIGHT) {
    load_levels_at_once(cells, tile, data, frame);
  } else {
    load_levels_by_patches(cells, tile, data, frame, weighing);
  }
  fill_border(cells, 1, tile, frame.width, frame.height);
}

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

/// For a filter that changes elements on their way into the cells, and then calls fill_border. Each lane
/// holds up to four 8-bit samples under zeros, or one deep sample's plain value.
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

/// A grid's elements as they are, an int to a cell.
FUNCTION void load_element_tile(LOCAL int* cells, Tile tile, GLOBAL const uchar* data, SampleGrid grid,
                                const int sample_type) {
  FOR_EACH_BATCH(first, tile) {
    Lanes loaded[SPANS_IN_FLIGHT];
    load_batch(loaded, first, tile, data, grid, sample_type);
    FOR_EACH_IN_BATCH(j, span, first, tile) store_local_words(cells + span * SPAN, loaded[j]);
  }
  fill_border(cells, 4, tile, grid.width, grid.height);
}
