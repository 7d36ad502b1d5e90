// Reads a frame's gray levels into a Tile, on a GPU.
#pragma once

#include "common/load.h"
#include "common/tile.h"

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
  if (frame.access == ACCESS_GRAY && exceeds_halo(tile, frame.height) && tile.rows <= ROWS_IN_FLIGHT) {
    load_levels_at_once(cells, tile, data, frame);
  } else {
    load_levels_by_patches(cells, tile, data, frame, weighing);
  }
  fill_border(cells, 1, tile, frame.width);
}
