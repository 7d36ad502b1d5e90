// blur_bytes by dot products. See gaussian.h.
//
// A thread turns four rows of four bytes, so that a word holds one column, and sums down for TILE_ROWS rows.
// Those 16-bit sums go to local memory, each channel of each row in a line of its own. A thread then sums
// across for four pixels of several lines.
#pragma once

/// Visits `count` quads. Where `fixed`, a constant, is not 0, that is the count.
#define FOR_EACH_QUAD(quad, count, fixed, step)                \
  if (fixed > 0) {                                             \
    UNROLL                                                     \
    for (int quad = 0; quad < fixed; ++quad) step;             \
  } else {                                                     \
    KEEP_LOOP for (int quad = 0; quad < (count); ++quad) step; \
  }

/// Four rows from `top`. `is_inside` promises whole chunks, and rows of the plane.
FUNCTION void load_quad(Chunk* rows, GLOBAL const uchar* source, ByteRows from, int x, int top,
                        const bool is_inside) {
  uint starts[4];
  if (is_inside || from.height > MOST_GAUSSIAN_RADIUS) {
    UNROLL
    for (int i = 0; i < 4; ++i)
      starts[i] = row_start(from, is_inside ? top + i : reflect_once(top + i, from.height));
  } else {
    UNROLL
    for (int i = 0; i < 4; ++i) starts[i] = row_start(from, reflect(top + i, from.height));
  }
  load_chunks(rows, 4, source, from, x, starts, is_inside || reads_whole_chunks(from, x, from.height));
}

FUNCTION Lanes columns_of(const Chunk* rows) {
  const uint a = pick_bytes(rows[0], rows[1], 0x5140), b = pick_bytes(rows[0], rows[1], 0x7362);
  const uint c = pick_bytes(rows[2], rows[3], 0x5140), d = pick_bytes(rows[2], rows[3], 0x7362);
  return four(pick_bytes(a, c, 0x5410), pick_bytes(a, c, 0x7632), pick_bytes(b, d, 0x5410),
              pick_bytes(b, d, 0x7632));
}

FUNCTION Lanes add_column_products(Lanes sums, Lanes columns, uint weights) {
  return four(add_products(sums.x, columns.x, weights), add_products(sums.y, columns.y, weights),
              add_products(sums.z, columns.z, weights), add_products(sums.w, columns.w, weights));
}

FUNCTION void add_quad_down(Lanes* sums, Lanes columns, int4 weights) {
  sums[0] = add_column_products(sums[0], columns, weights.x);
  sums[1] = add_column_products(sums[1], columns, weights.y);
  sums[2] = add_column_products(sums[2], columns, weights.z);
  sums[3] = add_column_products(sums[3], columns, weights.w);
}

/// A thread on its way down. The tile's upper half is a quad behind its lower half.
typedef struct {
  Lanes sums[TILE_ROWS];
  Lanes upper;
  Chunk next[4];
  uint common;  ///< The bits that all the words so far have.
} Descent;

FUNCTION Lanes take_quad(Descent* descent) {
  descent->common &= descent->next[0] & descent->next[1] & descent->next[2] & descent->next[3];
  return columns_of(descent->next);
}

FUNCTION void step_down(Descent* descent, GLOBAL const uchar* source, ByteRows from, int x, int top,
                        GLOBAL const int4* table, int quad, int quads, const bool is_inside) {
  const int4 weights = table[quad];
  const Lanes lower = take_quad(descent);
  if (quad + 1 < quads) load_quad(descent->next, source, from, x, top + 4 * quad + 8, is_inside);
  add_quad_down(descent->sums, descent->upper, weights);
  add_quad_down(descent->sums + 4, lower, weights);
  descent->upper = lower;
}

/// From row `top`, which is a radius above the tile. With `fixed_quads`, all loads are in flight at once.
FUNCTION Descent sum_chunk_down(GLOBAL const uchar* source, ByteRows from, int x, int top,
                                GLOBAL const int4* table, int quads, const int fixed_quads,
                                const bool is_inside) {
  Descent descent;
  FOR_EACH_TILE_ROW (r) descent.sums[r] = 0;
  descent.common = ~0u;
  load_quad(descent.next, source, from, x, top, is_inside);
  descent.upper = take_quad(&descent);
  load_quad(descent.next, source, from, x, top + 4, is_inside);
  FOR_EACH_QUAD(quad, quads, fixed_quads,
                step_down(&descent, source, from, x, top, table, quad, quads, is_inside))
  return descent;
}

/// For the four channels' worth of samples from `sample` on.
FUNCTION void store_in_lines(LOCAL ushort* cells, int pitch, int channels, int sample, const Lanes* sums) {
  if (channels == 1) {
    FOR_EACH_TILE_ROW (r) {
      uint2 pairs;
      pairs.x = pick_bytes(sums[r].x, sums[r].y, 0x5410);
      pairs.y = pick_bytes(sums[r].z, sums[r].w, 0x5410);
      *(LOCAL uint2*)(cells + r * GPU_GAUSSIAN_SAMPLES + sample) = pairs;
    }
    return;
  }
  const Lanes samples = sample + lane_index(),
              pixels = samples * (channels == 3 ? 21846 : 65536 >> channels / 2) >> 16;
  const Lanes at = (samples - pixels * channels) * pitch + pixels;
  FOR_EACH_TILE_ROW (r) {
    LOCAL ushort* row = cells + r * GPU_GAUSSIAN_SAMPLES;
    row[at.x] = sums[r].x;
    row[at.y] = sums[r].y;
    row[at.z] = sums[r].z;
    row[at.w] = sums[r].w;
  }
}

/// Stores the third bytes of four pixels' sums. `channels` is a constant.
FUNCTION void store_lines(GLOBAL uchar* target, ByteRows to, Area area, int x, int top, const Lanes* sums,
                          const int channels, int forced_bits) {
  const int rows = TILE_ROWS / channels;
  Chunk words[4 * TILE_ROWS];  // Word `w` of row `r` is at `w * TILE_ROWS + r`.
  UNROLL
  for (int r = 0; r < rows; ++r) {
    int each[4 * SPAN];
    UNROLL
    for (int c = 0; c < channels; ++c)
      from_lanes(sums[r * (channels == 3 ? 4 : channels) + c], each + c * SPAN);
    UNROLL
    for (int w = 0; w < channels; ++w) {
      int bytes[4];
      UNROLL
      for (int b = 0; b < 4; ++b) bytes[b] = each[(4 * w + b) % channels * SPAN + (4 * w + b) / channels];
      words[w * TILE_ROWS + r] =
          pick_bytes(pick_bytes(bytes[0], bytes[1], 0x62), pick_bytes(bytes[2], bytes[3], 0x62), 0x5410) |
          (channels == 4 ? forced_bits : 0);
    }
  }
  if (channels == 4 && (to.offset | to.stride) % 16 == 0 && x + SPAN <= area.right) {
    UNROLL
    for (int r = 0; r < rows; ++r) {
      const Lanes pixels =
          four(words[r], words[TILE_ROWS + r], words[2 * TILE_ROWS + r], words[3 * TILE_ROWS + r]);
      if (top + r < area.bottom) store_words(target + (row_start(to, top + r) + 4 * x), pixels, true);
    }
    return;
  }
  UNROLL
  for (int w = 0; w < channels; ++w)
    store_chunks_down(target, to, x * channels + 4 * w, area.right * channels, top, area.bottom,
                      words + w * TILE_ROWS, rows);
}

FUNCTION void step_across(Lanes* sums, LOCAL const ushort* cells, int pitch, GLOBAL const int4* table,
                          int quad) {
  const int4 weights = table[quad];
  FOR_EACH_TILE_ROW (line) {
    const uint2 inputs = ((LOCAL const uint2*)(cells + line * pitch))[quad];
    const Lanes before = sums[line];
    sums[line] = four(add_half_products(before.x, inputs.x, inputs.y, weights.x),
                      add_half_products(before.y, inputs.x, inputs.y, weights.y),
                      add_half_products(before.z, inputs.x, inputs.y, weights.z),
                      add_half_products(before.w, inputs.x, inputs.y, weights.w));
  }
}

/// Sums TILE_ROWS lines for four pixels. `cells` is the first line's first input.
FUNCTION void sum_lines_across(Lanes* sums, LOCAL const ushort* cells, int pitch, GLOBAL const int4* table,
                               int quads, const int fixed_quads, int box) {
  FOR_EACH_TILE_ROW (line) sums[line] = box != 0 ? box >> 1 : 32768;
  FOR_EACH_QUAD(quad, quads, fixed_quads, step_across(sums, cells, pitch, table, quad))
  if (box != 0) {
    FOR_EACH_TILE_ROW (line) sums[line] = high_products(sums[line], ~0u / box + 1) << 16;
  }
}

FUNCTION bool blur_bytes(LOCAL GaussianRoom* room, GLOBAL const uchar* source, GLOBAL uchar* target,
                         Tiling tiling, Area area, Gaussian gaussian, GLOBAL const int* table,
                         int opaque_bits, int forced_bits, int box) {
  LOCAL ushort* cells = (LOCAL ushort*)room->cells;
  const int channels = tiling.channels,
            row_shift = channels == 3 ? 2 : channels / 2;  // Log2 of a row's lines.
  const int pitch = GPU_GAUSSIAN_SAMPLES >> row_shift;
  const int radius = gaussian.across.radius, halo = (radius + 3) & ~3, left = area.left - halo;
  const int reach = gaussian.down.radius, quads_down = (2 * reach + 7) >> 2, quads_across = (halo >> 1) + 1;
  const int top = area.top - reach;
  GLOBAL const int4* down = (GLOBAL const int4*)(table + gaussian.down.quads);
  GLOBAL const int4* across = (GLOBAL const int4*)(table + gaussian.across.quads);
  if (opaque_bits != 0 || !SPECIALISES) {  // PoCL 6 crashes if this barrier has a condition.
    if (member() == 0) room->has_given_up = false;
    sync_group();
  }

  const int end = min(area.right + radius, tiling.width) * channels;
  FOR_EACH_SHARE (x, max(left, 0) * channels, end, CHUNK) {
    const bool is_inside = top >= 0 && top + 4 * quads_down + 4 <= tiling.from.height &&
                           reads_whole_chunks(tiling.from, x, top + 4 * quads_down + 3);
    Descent descent;
    if (!SPECIALISES || !is_inside) {
      descent = sum_chunk_down(source, tiling.from, x, top, down, quads_down, 0, false);
    } else if (box != 0 && quads_down == 2) {
      descent = sum_chunk_down(source, tiling.from, x, top, down, 2, 2, true);
    } else if (quads_down == 3) {
      descent = sum_chunk_down(source, tiling.from, x, top, down, 3, 3, true);
    } else if (quads_down == 4) {
      descent = sum_chunk_down(source, tiling.from, x, top, down, 4, 4, true);
    } else if (quads_down == 5) {
      descent = sum_chunk_down(source, tiling.from, x, top, down, 5, 5, true);
    } else {
      descent = sum_chunk_down(source, tiling.from, x, top, down, quads_down, 0, true);
    }
    if (opaque_bits & ~descent.common) raise_in_group(&room->has_given_up, true);
    store_in_lines(cells, pitch, channels, x - left * channels, descent.sums);
  }
  sync_group();
  if (opaque_bits != 0 && room->has_given_up) return false;

  const int beyond = columns_beyond(area, radius, tiling.width);
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, beyond * TILE_ROWS << row_shift) {
    const int x = column_beyond(i / TILE_ROWS >> row_shift, area, radius, tiling.width);
    LOCAL ushort* line = cells + (i & ((TILE_ROWS << row_shift) - 1)) * pitch;
    line[x - left] = line[reflect(x, tiling.width) - left];
  }
  sync_group();

  FOR_EACH_SHARE (i, 0, GPU_GAUSSIAN_SAMPLES / SPAN, 1) {
    const int part = (i << row_shift) / (GPU_GAUSSIAN_SAMPLES / SPAN), column = i * SPAN - part * pitch;
    const int x = area.left + column, y = area.top + part * (TILE_ROWS >> row_shift);
    if (x >= area.right) continue;
    Lanes sums[TILE_ROWS];
    LOCAL const ushort* first = cells + part * TILE_ROWS * pitch + column;
    if (SPECIALISES && quads_across == 3) {
      sum_lines_across(sums, first, pitch, across, 3, 3, box);
    } else if (SPECIALISES && quads_across == 5) {
      sum_lines_across(sums, first, pitch, across, 5, 5, box);
    } else {
      sum_lines_across(sums, first, pitch, across, quads_across, 0, box);
    }
    if (channels == 1) store_lines(target, tiling.to, area, x, y, sums, 1, 0);
    if (channels == 2) store_lines(target, tiling.to, area, x, y, sums, 2, 0);
    if (channels == 3) store_lines(target, tiling.to, area, x, y, sums, 3, 0);
    if (channels == 4) store_lines(target, tiling.to, area, x, y, sums, 4, forced_bits);
  }
  return true;
}
