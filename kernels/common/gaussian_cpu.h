// blur_bytes in 16-bit lanes, row by row. See gaussian.h.
//
// The sums down have 16 bits. Their high and their low bytes are kept as two rows, and each is summed across
// by itself, so nothing ever needs 32 bits.
#pragma once

/// Weighted sums of a chunk's bytes. `halves` has those of its whole halves, which wrap round.
typedef struct {
  Chunk halves;
  Chunk odd;
} ByteSums;

FUNCTION ByteSums weigh_bytes(Chunk centre, ushort weight) {
  const ByteSums sums = {centre * weight, (centre >> 8) * weight};
  return sums;
}
FUNCTION ByteSums add_both_sides(ByteSums sums, Chunk a, Chunk b, ushort weight) {
  sums.halves += (a + b) * weight;
  sums.odd += ((a >> 8) + (b >> 8)) * weight;
  return sums;
}
FUNCTION Chunk even_sums(ByteSums sums) { return sums.halves - (sums.odd << 8); }

/// The default sigma has this radius, whose taps are unrolled.
enum { USUAL_RADIUS = 3 };
#define FOR_EACH_TAP(tap, radius, step)                       \
  if ((radius) == USUAL_RADIUS) {                             \
    UNROLL                                                    \
    for (int tap = 1; tap <= USUAL_RADIUS; ++tap) step;       \
  } else {                                                    \
    KEEP_LOOP for (int tap = 1; tap <= (radius); ++tap) step; \
  }

/// `starts` is at the row's own.
FUNCTION ByteSums sum_chunk_down(GLOBAL const uchar* source, ByteRows from, int x, LOCAL const uint* starts,
                                 GLOBAL const int* weights, int radius, const bool are_whole) {
  Chunk pair[2];
  uint each[2] = {starts[0], 0};
  load_chunks(pair, 1, source, from, x, each, are_whole);
  ByteSums sums = weigh_bytes(pair[0], weights[0]);
  FOR_EACH_TAP(tap, radius, {
    each[0] = starts[-tap];
    each[1] = starts[tap];
    load_chunks(pair, 2, source, from, x, each, are_whole);
    sums = add_both_sides(sums, pair[0], pair[1], weights[tap]);
  })
  return sums;
}

FUNCTION Chunk sum_chunk_across(LOCAL const uchar* high, LOCAL const uchar* low, GLOBAL const int* weights,
                                int radius, int step) {
  ByteSums of_high = weigh_bytes(load_local_chunk(high, 0), weights[0]),
           of_low = weigh_bytes(load_local_chunk(low, 0), weights[0]);
  FOR_EACH_TAP(tap, radius, {
    const int offset = tap * step;
    of_high = add_both_sides(of_high, load_local_chunk(high, -offset), load_local_chunk(high, offset),
                             weights[tap]);
    of_low =
        add_both_sides(of_low, load_local_chunk(low, -offset), load_local_chunk(low, offset), weights[tap]);
  })
  return high_bytes_of(of_high.odd + (of_low.odd >> 8) + halves_of(128),
                       even_sums(of_high) + (even_sums(of_low) >> 8) + halves_of(128));
}

FUNCTION bool is_opaque_row(GLOBAL const uchar* source, ByteRows from, uint start, int begin, int end,
                            int opaque_bits) {
  Chunk common = words_of(-1), chunk;
  for (int x = begin; x < end; x += CHUNK) {
    load_chunks(&chunk, 1, source, from, x, &start, x + CHUNK <= from.bytes);
    common &= chunk;
  }
  return !has_bits(words_of(opaque_bits) & ~common);
}

FUNCTION bool blur_bytes(LOCAL GaussianRoom* room, GLOBAL const uchar* source, GLOBAL uchar* target,
                         Tiling tiling, Area area, Gaussian gaussian, GLOBAL const int* table,
                         int opaque_bits, int forced_bits, int box) {
  LOCAL uchar* high = (LOCAL uchar*)room->cells;
  LOCAL uchar* low = high + CPU_GAUSSIAN_SAMPLES + 3 * CHUNK;
  GLOBAL const int* across = table + gaussian.across.centre;
  GLOBAL const int* down = table + gaussian.down.centre;
  LOCAL const uint* starts = room->starts;
  const int channels = tiling.channels, radius = gaussian.across.radius, reach = gaussian.down.radius;
  find_row_starts(room, tiling, area, reach);

  const int first = (area.left - rounded_up(radius, 16)) * channels, begin = max(first, 0);
  const int end = min(area.right + radius, tiling.width) * channels,
            last_row = last_row_read(tiling, area, reach);
  KEEP_LOOP for (int y = area.top, checked = 0; y < area.bottom; ++y) {
    KEEP_LOOP for (; opaque_bits != 0 && checked <= y - area.top + 2 * reach; ++checked) {
      if (!is_opaque_row(source, tiling.from, starts[checked], begin, end, opaque_bits)) return false;
    }
    LOCAL const uint* own = starts + (y - area.top + reach);
    KEEP_LOOP for (int x = begin; x < end; x += CHUNK) {
      prefetch_byte(source, own[reach + 1] + x);
      prefetch_byte(target, row_start(tiling.to, y) + x);
      const ByteSums sums = reads_whole_chunks(tiling.from, x, last_row)
                                ? sum_chunk_down(source, tiling.from, x, own, down, reach, true)
                                : sum_chunk_down(source, tiling.from, x, own, down, reach, false);
      store_local_chunk(high + (x - first), high_bytes_of(sums.odd, even_sums(sums)));
      store_local_chunk(low + (x - first), high_bytes_of(sums.odd << 8, sums.halves << 8));
    }
    KEEP_LOOP for (int i = 0; i < columns_beyond(area, radius, tiling.width); ++i) {
      const int x = column_beyond(i, area, radius, tiling.width);
      const int to = x * channels - first, from = reflect(x, tiling.width) * channels - first;
      KEEP_LOOP for (int c = 0; c < channels; ++c) {
        high[to + c] = high[from + c];
        low[to + c] = low[from + c];
      }
    }
    KEEP_LOOP for (int x = area.left * channels; x < area.right * channels; x += CHUNK) {
      const Chunk blurred =
          sum_chunk_across(high + (x - first), low + (x - first), across, radius, channels) |
          words_of(forced_bits);
      store_chunks_down(target, tiling.to, x, area.right * channels, y, area.bottom, &blurred, 1);
    }
  }
  return true;
}
