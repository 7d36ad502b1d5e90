// Dilates or erodes a plane of gray levels, each of LEVEL_BYTES. The passes take turns between two tiles in
// local memory. Columns count in bytes.
#pragma once

#include "arguments/morphology.h"
#include "common/rows.h"

#if LEVEL_BYTES == 2
#define Peaks Chunk
#define to_peaks(chunk) (chunk)
#define from_peaks(peaks) (peaks)
#define higher greater
#endif

/// A pass reads up to this far beyond a tile's ends.
enum { TILE_BYTES = TILE_ROWS * MORPHOLOGY_BYTES, TILE_MARGIN = 32 * LEVEL_BYTES, EDGE_ROWS = TILE_ROWS - 1 };

/// Where one chunk of the source is, and how it is read.
typedef struct {
  GLOBAL const uchar* data;
  ByteRows rows;
  int x;
  Chunk inverted;
} Column;

FUNCTION void load_peaks(Peaks* peaks, const int count, Column column, int top) {
  Chunk chunks[2 * TILE_ROWS];
  load_chunks_down(chunks, count, column.data, column.rows, column.x, top);
  UNROLL
  for (int i = 0; i < count; ++i) peaks[i] = to_peaks(chunks[i] ^ column.inverted);
}

/// Raises peak `r` to the `count` rows from `top + r`, of which there are at most the constant `most`.
FUNCTION void add_few_rows(Peaks* peaks, Column column, int top, int count, const int most) {
  Peaks rows[2 * TILE_ROWS];
  load_peaks(rows, EDGE_ROWS + most, column, top);
  UNROLL
  for (int i = 0; i < most; ++i) {
    if (i > 0 && i >= count) break;
    FOR_EACH_TILE_ROW (r) peaks[r] = higher(peaks[r], rows[r + i]);
  }
}

/// The same for at least TILE_ROWS, of which all the peaks then share the middle ones.
FUNCTION void add_many_rows(Peaks* peaks, Column column, int top, int count) {
  Peaks rows[TILE_ROWS], shared = to_peaks(halves_of(0));
  KEEP_LOOP for (int done = EDGE_ROWS; done < count; done += TILE_ROWS) {
    const int first = min(done, count - TILE_ROWS);  // Rows before the shared ones must not count.
    load_peaks(rows, TILE_ROWS, column, top + first);
    FOR_EACH_TILE_ROW (r) {
      if (first + r >= EDGE_ROWS) shared = higher(shared, rows[r]);
    }
  }
  Peaks rising = shared;
  load_peaks(rows, EDGE_ROWS, column, top);
  FOR_EACH_TILE_ROW (r) {
    if (r > 0) rising = higher(rising, rows[EDGE_ROWS - r]);
    peaks[EDGE_ROWS - r] = higher(peaks[EDGE_ROWS - r], rising);
  }
  load_peaks(rows, EDGE_ROWS, column, top + count);
  UNROLL
  for (int r = 1; r < TILE_ROWS; ++r) {
    shared = higher(shared, rows[r - 1]);
    peaks[r] = higher(peaks[r], shared);
  }
}

/// Adds the rows from `nearest` to `farthest` away, above and below. Rows outside the plane repeat nearer
/// ones, which count already.
FUNCTION void add_rows(Peaks* peaks, Column column, int y, int nearest, int farthest) {
  const int count = nearest == 0 ? 2 * farthest + 1 : farthest - nearest + 1;
  KEEP_LOOP for (int side = 0; side < (nearest == 0 ? 1 : 2); ++side) {
    const int top = side == 0 ? y - farthest : y + nearest;
    if (count <= 3) {
      add_few_rows(peaks, column, top, count, 3);
    } else if (count < TILE_ROWS) {
      add_few_rows(peaks, column, top, count, EDGE_ROWS);
    } else {
      add_many_rows(peaks, column, top, count);
    }
  }
}

/// Ones in the first `count` bytes.
FUNCTION Chunk first_bytes(int count) {
  uchar bytes[CHUNK];
  UNROLL_ON_GPU for (int i = 0; i < CHUNK; ++i) bytes[i] = i < count ? 255 : 0;
  return chunk_from(bytes);
}

/// One pass for one chunk, before which `cells` has the last pass's result.
FUNCTION void make_pass(Chunk* made, LOCAL const uchar* cells, int spacing, Column column, int y, int nearest,
                        int farthest) {
  Peaks peaks[TILE_ROWS];
  FOR_EACH_TILE_ROW (r) peaks[r] = to_peaks(halves_of(0));
  if (nearest <= farthest && column.x >= 0 && column.x < column.rows.bytes) {
    add_rows(peaks, column, y, nearest, farthest);
    if (column.x + CHUNK > column.rows.bytes) {
      const Chunk inside = first_bytes(column.rows.bytes - column.x);
      FOR_EACH_TILE_ROW (r) peaks[r] = to_peaks(from_peaks(peaks[r]) & inside);
    }
  }
  if (nearest > 0) {
    FOR_EACH_TILE_ROW (r) {
      LOCAL const uchar* row = cells + r * MORPHOLOGY_BYTES;
      const Peaks sides =
          higher(to_peaks(load_local_chunk(row, -spacing)), to_peaks(load_local_chunk(row, spacing)));
      peaks[r] = higher(higher(peaks[r], to_peaks(load_local_chunk(row, 0))), sides);
    }
  }
  FOR_EACH_TILE_ROW (r) made[r] = from_peaks(peaks[r]);
}

/// The tile that pass `pass` writes.
FUNCTION LOCAL uchar* tile_of_pass(LOCAL int* room, int pass) {
  return (LOCAL uchar*)room + TILE_MARGIN + (pass & 1) * (TILE_BYTES + TILE_MARGIN);
}

/// What all the passes of a group share.
typedef struct {
  Column column;
  Area area;
  int halo;
  GLOBAL uchar* target;
  ByteRows to;
  GLOBAL const uchar* other;
  ByteRows others;
  int sign;
} Work;

FUNCTION void store_result(Work work, int x, Chunk* made) {
  FOR_EACH_TILE_ROW (r) made[r] ^= work.column.inverted;
  if (work.sign != 0) {
    Chunk taken[TILE_ROWS];
    load_chunks_down(taken, TILE_ROWS, work.other, work.others, x, work.area.top);
    FOR_EACH_TILE_ROW (r) made[r] = work.sign > 0 ? made[r] - taken[r] : taken[r] - made[r];
  }
  store_chunks_down(work.target, work.to, x, work.area.right, work.area.top, work.area.bottom, made,
                    TILE_ROWS);
}

FUNCTION void run_pass(LOCAL int* room, Work work, int pass, bool is_final, int spacing, int nearest,
                       int farthest) {
  const Area area = work.area;
  const int margin = is_final ? 0 : work.halo, origin = area.left - work.halo;
  FOR_EACH_SHARE (x, area.left - margin, area.right + margin, CHUNK) {
    Chunk made[TILE_ROWS];
    work.column.x = x;
    if (pass == 0) prefetch_down(work.target, work.to, x, area.top, TILE_ROWS);
    if (is_final) prefetch_down(work.column.data, work.column.rows, x, area.bottom + farthest, TILE_ROWS);
    make_pass(made, tile_of_pass(room, pass + 1) + (x - origin), spacing, work.column, area.top, nearest,
              farthest);
    if (is_final) {
      store_result(work, x, made);
    } else {
      FOR_EACH_TILE_ROW (r)
        store_local_chunk(tile_of_pass(room, pass) + r * MORPHOLOGY_BYTES + (x - origin), made[r]);
    }
  }
}

enum { ROOM_WORDS = (2 * TILE_BYTES + 3 * TILE_MARGIN) / 4 };

FUNCTION void dilate_area(LOCAL int* room, Area area, GLOBAL const uchar* source, GLOBAL uchar* target,
                          Tiling tiling, Passes passes, Dilation how, GLOBAL const uchar* other,
                          ByteRows others) {
  const Work work = {{source, tiling.from, 0, words_of(how.inverts)},
                     area,
                     rounded_up(LEVEL_BYTES * passes.radius, CHUNK),
                     target,
                     tiling.to,
                     other,
                     others,
                     how.sign};
  if ((SPECIALISES || IS_CPU_SHAPE) && passes.radius == 1 &&
      passes.each[0].reach == 1) {  // The default, with constants.
    run_pass(room, work, 0, false, 0, 0, 1);
    sync_group();
    run_pass(room, work, 1, true, LEVEL_BYTES, 2, 1);
    return;
  }
  KEEP_LOOP for (int pass = 0, nearest = 0; pass < passes.count; ++pass) {
    const Pass own = passes.each[pass];
    run_pass(room, work, pass, pass == passes.count - 1, LEVEL_BYTES * own.spacing, nearest, own.reach);
    nearest = own.reach + 1;
    sync_group();
  }
}
