// Filters skip the tiles and columns in which the mask has no pixel. `amend` then puts back every pixel
// outside it, and sharpens.
#pragma once

#include "blur/samples.h"

/// The bits of the word at pixel `x` that lie before pixel `end`.
FUNCTION uint bits_before(int end, int x) { return end - x >= 32 ? ~0u : (1u << max(end - x, 0)) - 1; }

/// Marks the regions, or with `inverts` all but them, in a new mask or in one that has earlier regions.
KERNEL mark_regions(GLOBAL uint* mask, int pitch, int width, int height, Regions regions, int inverts,
                    int is_new) {
  const int y = thread_y();
  if (y >= rounded_up(height, 2)) return;
  GLOBAL uint* row = mask + y * pitch;
  FOR_EACH_ACROSS (word, 1, is_new ? pitch : 0)
    row[word] = inverts && y < height ? bits_before(width, 32 * word) : 0;
  KEEP_LOOP for (int i = 0; i < regions.count; ++i) {
    const MarkedRegion region = regions.each[i];
    const int first = region.first, beyond = region.beyond;
    if (y < first >> 16 || y >= beyond >> 16) continue;
    FOR_EACH_ACROSS (word, 1, pitch) {
      const uint bits = bits_before(beyond & 0xffff, 32 * word) & ~bits_before(first & 0xffff, 32 * word);
      if (bits != 0) row[word] = inverts ? row[word] & ~bits : row[word] | bits;
    }
  }
}

/// The columns of the group's tile in which the mask has pixels, perhaps none. The whole group calls this,
/// and `ends` has room for two numbers.
FUNCTION Area marked_area(LOCAL int* ends, Area tile, BlurPlane plane, GLOBAL const uint* mask) {
  const MaskLayout layout = plane.mask;
  if (layout.pitch == 0) return tile;

  if (member() == 0) {
    ends[0] = -tile.right;
    ends[1] = tile.left;
  }
  sync_group();
  const int word_shift = 5 - layout.shift_x, first_word = tile.left >> word_shift;
  const int words = ((tile.right - 1) >> word_shift) - first_word + 1;
  const int top = tile.top << layout.shift_y, last = (tile.bottom << layout.shift_y) - 1;
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, words * ((last - top) / TILE_ROWS + 1)) {
    const int word = first_word + i % words;
    uint bits = 0;
    FOR_EACH_TILE_ROW (r) bits |= mask[min(top + i / words * TILE_ROWS + r, last) * layout.pitch + word];
    if (bits == 0) continue;
    raise_in_group(ends, -(word << word_shift));
    raise_in_group(ends + 1, (word + 1) << word_shift);
  }
  sync_group();
  Area area = tile;
  area.left = max(-ends[0], tile.left);
  area.right = clamp(ends[1], area.left, tile.right);
  return area;
}

FUNCTION int pixel_of(int sample, BlurPlane plane) {
  const int channels = plane.tiling.channels;
  return channels == 3 ? sample / 3 : sample >> channels / 2;
}

/// Whether the mask has any pixel of each sample from `first` on.
FUNCTION Mask are_marked(GLOBAL const uint* mask, BlurPlane plane, int first, int y) {
  const MaskLayout layout = plane.mask;
  const int channels = plane.tiling.channels, inverse = channels == 3 ? 21846 : 65536 >> channels / 2;
  const int pixel = pixel_of(first, plane), bit = pixel << layout.shift_x;
  GLOBAL const uint* upper = mask + (y << layout.shift_y) * layout.pitch + (bit >> 5);
  GLOBAL const uint* lower = upper + layout.shift_y * layout.pitch;
  uint bits = ((ulong)(upper[1] | lower[1]) << 32 | (upper[0] | lower[0])) >> (bit & 31);
  bits |= bits >> layout.shift_x;
  const Lanes pixels = (first - pixel * channels + lane_index()) * inverse >> 16;
  return ((Lanes)(int)bits << (31 - (pixels << layout.shift_x))) < 0;
}

FUNCTION Lanes sharpened(Lanes own, Lanes blurred, BlurPlane plane) {
  own = decode(own, plane.sample_type);
  const Lanes change =
      (own - decode(blurred, plane.sample_type)) * by_channel(plane.amounts) + (1 << (AMOUNT_BITS - 1));
  return finished(bounded(own + (change >> AMOUNT_BITS), 0, largest_sample(plane.sample_type)), plane);
}

/// Where `amend` finds the source and the filtered samples, and where it puts its own. Either may be the
/// target.
typedef struct {
  GLOBAL const uchar* source;
  GLOBAL const uchar* filtered;
  GLOBAL uchar* target;
  GLOBAL const uint* mask;
  Amending how;
} Amendment;

/// STACK rows of the span from sample `first`.
FUNCTION void amend_stack(Amendment work, BlurPlane plane, int first, int top) {
  const Tiling tiling = plane.tiling;
  uint from[STACK], to[STACK];
  Mask is_filtered[STACK];
  UNROLL
  for (int r = 0; r < STACK; ++r) {
    const int y = min(top + r, tiling.to.height - 1);
    from[r] = row_start(tiling.from, y);
    to[r] = row_start(work.how.filtered, y);
    is_filtered[r] = plane.mask.pitch != 0 ? are_marked(work.mask, plane, first, y) : lane_index() >= 0;
  }
  Lanes own[STACK], made[STACK];
  load_stored(own, STACK, work.source, tiling.from, plane, first, from, false);
  load_stored(made, STACK, work.filtered, work.how.filtered, plane, first, to, false);
  UNROLL
  for (int r = 0; r < STACK; ++r) {
    const Lanes filtered = plane.sharpens ? sharpened(own[r], made[r], plane) : made[r];
    if (top + r < tiling.to.height)
      store_stored(work.target, plane, first, samples_of(plane), top + r,
                   pick(is_filtered[r], filtered, own[r]));
  }
}

/// The rows that a thread of `amend` takes.
#define AMENDED_ROWS (IS_CPU_SHAPE ? 1 : TILE_ROWS)

/// Whether the mask has a word with pixels among those of the samples from `begin` up to `end`.
FUNCTION bool may_be_marked(GLOBAL const uint* mask, BlurPlane plane, int begin, int end, int top) {
  const MaskLayout layout = plane.mask;
  const Area part = plane.tiling.part;
  const int left = pixel_of(begin, plane), last = pixel_of(end - 1, plane), word_shift = 5 - layout.shift_x;
  if (layout.pitch == 0) return true;
  if (top >= part.bottom || top + AMENDED_ROWS <= part.top || left >= part.right || last < part.left)
    return false;
  uint bits = 0;
  KEEP_LOOP for (int word = left >> word_shift; word <= last >> word_shift; ++word) {
    UNROLL
    for (int r = 0; r < AMENDED_ROWS; ++r) {
      GLOBAL const uint* upper =
          mask + (min(top + r, part.bottom - 1) << layout.shift_y) * layout.pitch + word;
      bits |= upper[0] | upper[layout.shift_y * layout.pitch];
    }
  }
  return bits != 0;
}

FUNCTION void amend_rows(Amendment work, BlurPlane plane, int row, int first) {
  const Tiling tiling = plane.tiling;
  const Area area = work.how.area;
  const int top = area.top + row * AMENDED_ROWS, bottom = min(top + AMENDED_ROWS, area.bottom);
  const int left = area.left * tiling.channels, right = area.right * tiling.channels,
            bytes = sample_bytes_of(plane);
  for (int done = first; top < bottom && done < right - left; done = next_across(done, CHUNK, right - left)) {
    const int begin = left + done, end = min(begin + CHUNK, right);
    if (may_be_marked(work.mask, plane, begin, end, top)) {
      KEEP_LOOP for (int y = top; y < bottom; y += STACK) {
        KEEP_LOOP for (int first = begin; first < end; first += SPAN) amend_stack(work, plane, first, y);
      }
      continue;
    }
    KEEP_LOOP for (int x = begin * bytes; x < (work.how.is_in_place ? 0 : end * bytes); x += CHUNK) {
      Chunk chunks[AMENDED_ROWS];
      load_chunks_down(chunks, AMENDED_ROWS, work.source, tiling.from, x, top);
      store_chunks_down(work.target, tiling.to, x, end * bytes, top, bottom, chunks, AMENDED_ROWS);
    }
  }
}

KERNEL amend(GLOBAL const uchar* source, GLOBAL const uchar* filtered, GLOBAL uchar* target, BlurPlane plane,
             GLOBAL const uint* mask, Amending how) {
  const Amendment work = {source, filtered, target, mask, how};
  if (SPECIALISES && is_plain_bytes(plane) && how.filtered.is_aligned) {
    amend_rows(work, as_plain_bytes(plane, plane.tiling.channels, plane.alpha), thread_y(),
               first_across(CHUNK));
  } else {
    amend_rows(work, plane, thread_y(), first_across(CHUNK));
  }
}
