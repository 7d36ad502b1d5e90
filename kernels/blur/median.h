// The median of a window, whose border repeats. A tile's bytes lie in local memory as they do in the plane.
//
// Small windows go through sorting networks that compare halves. A deep sample is a half. Of 8-bit samples
// the high one of each half decides, so they take two passes, a byte apart.
#pragma once

#include "blur/networks.h"
#include "blur/samples.h"

/// The windows around one chunk's samples, in TILE_ROWS rows.
typedef struct {
  LOCAL const uchar* cells;  ///< That chunk in the first window's top row.
  int pitch;
  int step;  ///< A pixel's bytes.
  Radii radii;
} Windows;

/// A row of a square window. A window that is two narrower gets the least and the greatest value instead.
FUNCTION void load_sorted(Chunk* values, Windows windows, int offset, int row, const int radius) {
  UNROLL
  for (int i = 0; i <= 2 * radius; ++i)
    values[i] = load_local_chunk(windows.cells + row * windows.pitch, offset + (i - radius) * windows.step);
  if (windows.radii.x < radius) {
    values[0] = halves_of(0);
    values[2 * radius] = halves_of(0xffff);
  }
  if (radius == 1) sort_3(values);
  if (radius == 2) sort_5(values);
}

FUNCTION void copy_chunks(Chunk* to, const Chunk* from, const int count) {
  UNROLL
  for (int i = 0; i < count; ++i) to[i] = from[i];
}

/// The second pass, a byte earlier, adds the even bytes to the first's odd ones.
FUNCTION void keep_median(Chunk* kept, Chunk median, int offset) {
  *kept = offset == 0 ? median : high_bytes_of(*kept, median);
}

FUNCTION void medians_of_9(Chunk* medians, Windows windows, int offset) {
  Chunk upper[3], middle[3], lower[3];
  load_sorted(upper, windows, offset, 0, 1);
  load_sorted(middle, windows, offset, 1, 1);
  FOR_EACH_TILE_ROW (r) {
    load_sorted(lower, windows, offset, r + 2, 1);
    keep_median(
        medians + r,
        middle_of(greater(greater(upper[0], middle[0]), lower[0]), middle_of(upper[1], middle[1], lower[1]),
                  lesser(lesser(upper[2], middle[2]), lower[2])),
        offset);
    copy_chunks(upper, middle, 3);
    copy_chunks(middle, lower, 3);
  }
}

/// Two windows at a time share four rows, and two of those with the next pair.
FUNCTION void medians_of_25(Chunk* medians, Windows windows, int offset) {
  Chunk top[5], second[5], third[5], fourth[5], upper[10], lower[10], shared[20];
  load_sorted(top, windows, offset, 0, 2);
  load_sorted(third, windows, offset, 1, 2);
  load_sorted(second, windows, offset, 2, 2);
  merge_5(upper, third, second, 1);
  load_sorted(third, windows, offset, 3, 2);
  UNROLL_ON_GPU for (int r = 0; r < TILE_ROWS; r += 2) {
    load_sorted(fourth, windows, offset, r + 4, 2);
    merge_5(lower, third, fourth, 1);
    merge_10(shared, upper, lower);
    keep_median(medians + r, median_of(shared, top), offset);
    load_sorted(third, windows, offset, r + 5, 2);
    keep_median(medians + r + 1, median_of(shared, third), offset);
    copy_chunks(top, second, 5);
    copy_chunks(second, fourth, 5);
    copy_chunks(upper, lower, 10);
  }
}

/// Adds 1 to each sample of `counts` where that of `a` is at least that of `b`, which is not 0.
FUNCTION Chunk count_reaching(Chunk counts, Chunk a, Chunk b, const bool has_halves) {
  return has_halves ? counts + lesser(a, b) - lesser(a, b - halves_of(1))
                    : count_bytes_reaching(counts, a, b);
}

/// Any window on a CPU, for two rows: from the highest bit down, a median has the bit if most samples reach
/// it with that.
FUNCTION void search_medians(Chunk* medians, Windows windows, int row, int sample_type,
                             const bool has_halves) {
  const int ones = has_halves ? 1 : 0x101, height = 2 * windows.radii.y + 1,
            reach = windows.radii.x * windows.step;
  const Chunk most = halves_of(ones * ((2 * windows.radii.x + 1) * height / 2 + 1));
  medians[0] = medians[1] = halves_of(0);
  KEEP_LOOP for (int bit = bits_of(sample_type) + unused_low_bits(sample_type) - 1;
                 bit >= unused_low_bits(sample_type); --bit) {
    const Chunk upper = medians[0] | halves_of(ones << bit), lower = medians[1] | halves_of(ones << bit);
    Chunk above = halves_of(0), below = above;
    KEEP_LOOP for (int offset = -reach; offset <= reach; offset += windows.step) {
      LOCAL const uchar* cells = windows.cells + row * windows.pitch;
      Chunk samples = load_local_chunk(cells, offset);
      PRAGMA(unroll 2)
      for (int i = 0; i < height; ++i) {
        above = count_reaching(above, samples, upper, has_halves);
        samples = load_local_chunk(cells += windows.pitch, offset);
        below = count_reaching(below, samples, lower, has_halves);
      }
    }
    medians[0] |= count_reaching(halves_of(0), above, most, has_halves) * (ushort)(1 << bit);
    medians[1] |= count_reaching(halves_of(0), below, most, has_halves) * (ushort)(1 << bit);
  }
}

FUNCTION Chunk stored_medians(Chunk medians, BlurPlane plane) {
  if (!is_deep(plane.sample_type)) return medians | words_of(bits_of_channel(plane.filler));
  const Chunk largest = halves_of(largest_sample(plane.sample_type) << unused_low_bits(plane.sample_type));
  medians = lesser(medians, largest) & largest;
  return is_big_endian(plane.sample_type) ? swapped_bytes(medians) : medians;
}

/// Loads the area and its halo. Byte `origin` of the rows comes first.
FUNCTION void load_median_tile(LOCAL uchar* cells, int pitch, int origin, GLOBAL const uchar* source,
                               BlurPlane plane, Area area, Radii radii) {
  const Tiling tiling = plane.tiling;
  const int step = tiling.channels * sample_bytes_of(plane), rows = TILE_ROWS + 2 * radii.y,
            at_once = IS_CPU_SHAPE ? 2 : 12;
  const int end = min(area.right + radii.x, tiling.width) * step;
  KEEP_LOOP for (int row = 0; row < rows; row += at_once) {
    FOR_EACH_SHARE (x, max(origin, 0), end, CHUNK) {
      Chunk chunks[2 * TILE_ROWS];
      load_chunks_down(chunks, at_once, source, tiling.from, x, area.top - radii.y + row);
      UNROLL
      for (int i = 0; i < at_once; ++i) {
        if (row + i < rows)
          store_local_chunk(cells + (row + i) * pitch + (x - origin),
                            is_big_endian(plane.sample_type) ? swapped_bytes(chunks[i]) : chunks[i]);
      }
    }
  }
  sync_group();
  KEEP_LOOP
  FOR_EACH_IN_GROUP (row, rows) {
    KEEP_LOOP for (int i = 0; i < columns_beyond(area, radii.x, tiling.width); ++i) {
      const int x = column_beyond(i, area, radii.x, tiling.width), edge = clamp(x, 0, tiling.width - 1);
      KEEP_LOOP for (int b = row * pitch - origin, last = b + step; b < last; ++b) cells[b + x * step] =
          cells[b + edge * step];
    }
  }
  sync_group();
}

/// A window is square, or is a half-width plane's part of a square one.
FUNCTION void take_medians(LOCAL uchar* cells, GLOBAL const uchar* source, GLOBAL uchar* target,
                           BlurPlane plane, Area area, Radii radii) {
  const int step = plane.tiling.channels * sample_bytes_of(plane), end = area.right * step;
  const int margin = rounded_up(radii.y * step + 1, MEDIAN_MARGIN), origin = area.left * step - margin;
  const int pitch = rounded_up(plane.tiling.tile_width * step, MEDIAN_MARGIN) + 2 * margin;
  load_median_tile(cells, pitch, origin, source, plane, area, radii);

  FOR_EACH_SHARE (x, area.left * step, end, CHUNK) {
    const Windows windows = {cells + (x - origin), pitch, step, radii};
    prefetch_down(source, plane.tiling.from, x, area.bottom + radii.y, TILE_ROWS);
    prefetch_down(target, plane.tiling.to, x, area.bottom, TILE_ROWS);
    Chunk medians[TILE_ROWS];
    if (IS_CPU_SHAPE && radii.y > MOST_NETWORK_RADIUS) {
      KEEP_LOOP for (int row = 0; row < area.bottom - area.top; row += 2) {
        if (!is_deep(plane.sample_type)) search_medians(medians, windows, row, SAMPLE_8, false);
        if (is_deep(plane.sample_type)) search_medians(medians, windows, row, plane.sample_type, true);
        medians[0] = stored_medians(medians[0], plane);
        medians[1] = stored_medians(medians[1], plane);
        store_chunks_down(target, plane.tiling.to, x, end, area.top + row, area.bottom, medians, 2);
      }
    } else {
      KEEP_LOOP for (int offset = 0; offset >= (is_deep(plane.sample_type) ? 0 : -1); --offset) {
        if (radii.y == 1) medians_of_9(medians, windows, offset);
        if (radii.y == 2) medians_of_25(medians, windows, offset);
      }
      FOR_EACH_TILE_ROW (r) medians[r] = stored_medians(medians[r], plane);
      store_chunks_down(target, plane.tiling.to, x, end, area.top, area.bottom, medians, TILE_ROWS);
    }
  }
}
