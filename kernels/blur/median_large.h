// Medians of large windows on a GPU, from the highest bit down: a median has a bit if enough of the samples
// that match it so far have. A word holds one bit of many samples, so one instruction counts them all.
#pragma once

#include "blur/samples.h"

enum { MOST_MEDIAN_ROWS = 4 };

/// For each bit of a byte, and each byte of a row, a word with that bit of the 32 rows from a radius above
/// the tile.
typedef uint BitColumns[8][LARGE_MEDIAN_BYTES];

/// In each of the four bytes' places, bit `b` of word `r` becomes bit `r` of word `b`.
FUNCTION void transpose_bits(Chunk* words) {
  UNROLL
  for (int step = 0; step < 3; ++step) {
    const int apart = 1 << step;
    const uint low = 0xffffffff / ((1 << apart) + 1);
    UNROLL
    for (int r = 0; r < 8; ++r) {
      if (r & apart) continue;
      const uint upper = words[r], lower = words[r + apart];
      words[r] = (upper & low) | (lower << apart & ~low);
      words[r + apart] = (upper >> apart & low) | (lower & ~low);
    }
  }
}

/// Loads the area and its halo. Byte `origin` of the rows comes first.
FUNCTION void load_bit_columns(LOCAL BitColumns* bits, int origin, GLOBAL const uchar* source,
                               BlurPlane plane, Area area, Radii radii) {
  const int step = plane.tiling.channels * sample_bytes_of(plane), width = plane.tiling.width;
  const int end = min(area.right + radii.x, width) * step;
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, LARGE_MEDIAN_BYTES) {
    const int x = origin + (i & ~3), eighth = i & 3;
    if (x < 0 || x >= end) continue;
    Chunk words[8];
    load_chunks_down(words, 8, source, plane.tiling.from, x, area.top - radii.y + 8 * eighth);
    transpose_bits(words);
    UNROLL
    for (int j = 0; j < 8 * CHUNK; ++j)
      ((LOCAL uchar*)((*bits)[j / CHUNK] + (x - origin + j % CHUNK)))[eighth] =
          chunk_byte(words + j / CHUNK, j % CHUNK);
  }
  sync_group();
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, 8 * columns_beyond(area, radii.x, width)) {
    const int x = column_beyond(i / 8, area, radii.x, width), edge = clamp(x, 0, width - 1);
    LOCAL uint* row = (*bits)[i % 8];
    KEEP_LOOP for (int b = -origin; b < step - origin; ++b) row[b + x * step] = row[b + edge * step];
  }
  sync_group();
}

/// The stored medians of `rows` windows, one below another from the tile's `row`. `left` is the byte of their
/// first column. Each half of a word takes 16 rows of a column, and so many `words` cover a window's width.
FUNCTION void select_medians(int* medians, const int rows, const int words, LOCAL const BitColumns* bits,
                             int left, int row, BlurPlane plane, Radii radii) {
  const int type = plane.sample_type, step = plane.tiling.channels * sample_bytes_of(plane);
  const uint column = (2u << 2 * radii.y) - 1;
  uint matching[MOST_MEDIAN_ROWS][MOST_MEDIAN_WORDS];
  int wanted[MOST_MEDIAN_ROWS];  // The median's rank among those, from the greatest.
  UNROLL
  for (int r = 0; r < rows; ++r) {
    medians[r] = 0;
    wanted[r] = (2 * radii.x + 1) * (2 * radii.y + 1) / 2 + 1;
    UNROLL
    for (int w = 0; w < words; ++w) matching[r][w] = column * (w < radii.x ? 0x10001 : w == radii.x) << r;
  }
  KEEP_LOOP for (int bit = 8 * sample_bytes_of(plane) - 1; bit >= unused_low_bits(type); --bit) {
    LOCAL const uint* at = (*bits)[bit & 7] + left + ((bit >> 3) ^ (is_big_endian(type) ? 1 : 0));
    uint ones[MOST_MEDIAN_WORDS];
    UNROLL
    for (int w = 0; w < words; ++w)
      ones[w] = pick_bytes(at[2 * w * step] >> row, at[(2 * w + 1) * step] >> row, 0x5410);
    UNROLL
    for (int r = 0; r < rows; ++r) {
      int count = 0;
      UNROLL
      for (int w = 0; w < words; ++w) count += count_word_bits(matching[r][w] & ones[w]);
      const int lacks = (count - wanted[r]) >> 31;
      wanted[r] -= count & lacks;
      medians[r] |= 1 << bit & ~lacks;
      UNROLL
      for (int w = 0; w < words; ++w) matching[r][w] &= ones[w] ^ lacks;
    }
  }
}

FUNCTION void take_large_medians(const int rows, const int words, LOCAL const BitColumns* bits, int origin,
                                 GLOBAL uchar* target, BlurPlane plane, Area area, Radii radii) {
  const int channels = plane.tiling.channels, bytes = sample_bytes_of(plane), type = plane.sample_type;
  const int samples = (area.right - area.left) * channels,
            stacks = (area.bottom - area.top + rows - 1) / rows;
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, samples * stacks) {
    const int sample = area.left * channels + i % samples, row = i / samples * rows;
    int medians[MOST_MEDIAN_ROWS];
    select_medians(medians, rows, words, bits, (sample - radii.x * channels) * bytes - origin, row, plane,
                   radii);
    UNROLL
    for (int r = 0; r < rows; ++r) {
      const int median = min(medians[r] >> unused_low_bits(type), largest_sample(type));
      if (area.top + row + r < area.bottom)
        store_plain(target + (row_start(plane.tiling.to, area.top + row + r) + sample * bytes), type,
                    (sample & 3) == plane.filler ? 255 : median);
    }
  }
}

FUNCTION void take_any_large_medians(LOCAL BitColumns* bits, GLOBAL const uchar* source, GLOBAL uchar* target,
                                     BlurPlane plane, Area area, Radii radii) {
  const int step = plane.tiling.channels * sample_bytes_of(plane);
  const int origin = area.left * step - rounded_up(radii.x * step, CHUNK);
  load_bit_columns(bits, origin, source, plane, area, radii);
  if (radii.y == 3) {
    take_large_medians(4, 4, bits, origin, target, plane, area, radii);
  } else if (SPECIALISES && radii.y == 4) {
    take_large_medians(4, 5, bits, origin, target, plane, area, radii);
  } else if (SPECIALISES && radii.y == 5) {
    take_large_medians(4, 6, bits, origin, target, plane, area, radii);
  } else {
    take_large_medians(2, 8, bits, origin, target, plane, area, radii);
  }
}
