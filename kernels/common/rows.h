// Reads and writes ByteRows a chunk at a time, wherever they start and end.
#pragma once

#include "arguments/rows.h"
#include "common/border.h"
#include "common/lanes_chunks.h"

#define FOR_EACH_TILE_ROW(r) \
  UNROLL                     \
  for (int r = 0; r < TILE_ROWS; ++r)

/// Shares among the group the multiples of `step` from `begin` up to `end`, of which a GPU has at most
/// TILE_THREADS. NVIDIA's groups are always that large. Without a loop, its compiler keeps far less in
/// registers.
#define FOR_EACH_SHARE(x, begin, end, step)                      \
  KEEP_LOOP for (int x = (begin) + (step)*member_x(); x < (end); \
                 x = SPECIALISES ? (end) : x + (step)*members_x())

FUNCTION Area tile_area(Tiling tiling, int column, int row) {
  const int left = tiling.part.left + column * tiling.tile_width,
            top = tiling.part.top + row * tiling.tile_height;
  const Area area = {left, top, min(left + tiling.tile_width, tiling.part.right),
                     min(top + tiling.tile_height, tiling.part.bottom)};
  return area;
}
#define area_of_group(tiling) tile_area(tiling, group_x(), group_y())

FUNCTION uint row_start(ByteRows rows, int y) { return rows.offset + y * rows.stride; }
FUNCTION uint nearest_row_start(ByteRows rows, int y) {
  return row_start(rows, clamp(y, 0, rows.height - 1));
}

/// Whether the chunks from byte `x` of the rows down to `last` can each be read at once. One may reach into
/// later rows.
FUNCTION bool reads_whole_chunks(ByteRows rows, int x, int last) {
  if (!WIDE_ACCESS_IS_FREE) return rows.is_aligned;  // A chunk is one word.
  const int spare = last < rows.height - 1 ? (int)min(rows.stride, (uint)CHUNK) : 0;
  return x + CHUNK <= rows.bytes + spare;
}

FUNCTION Chunk load_any_chunk(GLOBAL const uchar* at, int count) {
  uchar bytes[CHUNK];
  UNROLL_ON_GPU for (int i = 0; i < CHUNK; ++i) bytes[i] = at[min(i, count - 1)];
  return chunk_from(bytes);
}

/// From byte `x` of a constant number of rows, with the loads overlapping. `x` is inside them and, on a GPU,
/// a multiple of CHUNK. Bytes past a row's end are unspecified.
FUNCTION void load_chunks(Chunk* chunks, const int count, GLOBAL const uchar* data, ByteRows rows, int x,
                          const uint* starts, bool are_whole) {
  if (are_whole) {
    UNROLL
    for (int i = 0; i < count; ++i) chunks[i] = load_whole_chunk(data + (starts[i] + x));
  } else {
    UNROLL_ON_GPU for (int i = 0; i < count; ++i) chunks[i] =
        load_any_chunk(data + (starts[i] + x), rows.bytes - x);
  }
}

/// The same from row `top` on. Beyond the plane, its edge rows repeat.
FUNCTION void load_chunks_down(Chunk* chunks, const int count, GLOBAL const uchar* data, ByteRows rows, int x,
                               int top) {
  uint starts[2 * TILE_ROWS];
  UNROLL
  for (int i = 0; i < count; ++i) starts[i] = nearest_row_start(rows, top + i);
  load_chunks(chunks, count, data, rows, x, starts, reads_whole_chunks(rows, x, max(top + count - 1, 0)));
}

/// Stores a constant number of chunks down from row `top`, as far as row `bottom` and byte `end`.
FUNCTION void store_chunks_down(GLOBAL uchar* data, ByteRows rows, int x, int end, int top, int bottom,
                                const Chunk* chunks, const int count) {
  GLOBAL uchar* at = data + (row_start(rows, top) + x);
  if ((WIDE_ACCESS_IS_FREE || rows.is_aligned) && x + CHUNK <= end) {
    UNROLL
    for (int i = 0; i < count; ++i) {
      if (top + i < bottom) store_whole_chunk(at + i * rows.stride, chunks[i]);
    }
    return;
  }
  KEEP_LOOP for (int b = 0; b < min(end - x, CHUNK); ++b) {
    UNROLL
    for (int i = 0; i < count; ++i) {
      if (top + i < bottom) at[i * rows.stride + b] = chunk_byte(chunks + i, b);
    }
  }
}

/// Tells a CPU of byte `x` of so many rows from `top`, which need not exist.
FUNCTION void prefetch_down(GLOBAL const uchar* data, ByteRows rows, int x, int top, const int count) {
  UNROLL
  for (int i = 0; i < count; ++i) prefetch_byte(data, row_start(rows, top + i) + x);
}

/// How many of the columns within `reach` of the area lie outside the plane. column_beyond numbers them.
FUNCTION int columns_beyond(Area area, int reach, int width) {
  return max(reach - area.left, 0) + max(area.right + reach - width, 0);
}
FUNCTION int column_beyond(int i, Area area, int reach, int width) {
  return column_outside(i, max(reach - area.left, 0), width);
}
