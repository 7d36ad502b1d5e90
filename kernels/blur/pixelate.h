// Fills each block with its mean, from its column sums. Those of large blocks come from bands as high as
// they.
#pragma once

#include "blur/bands.h"

enum { BLOCK_CELLS = 2 * PIXELATED_SAMPLES + 2 * SPAN };

/// Replaces the column sums of one block, from column `left` up to `right`, by its samples.
FUNCTION void average_block(LOCAL int* cells, BlurPlane plane, int left, int right, int rows) {
  const int channels = plane.tiling.channels;
  int each[SPAN] = {0};
  UNROLL
  for (int c = 0; c < 4; ++c) {
    uint sum = 0;
    PRAGMA(unroll 4)
    for (int x = left; x < (c < channels ? right : 0); ++x) sum += cells[x * channels + c];
    each[c] = sum;
  }
  from_lanes(means_of(to_lanes(each), (right - left) * rows, plane), each);
  UNROLL
  for (int c = 0; c < 4; ++c) {
    PRAGMA(unroll 4)
    for (int x = left; x < (c < channels ? right : 0); ++x) cells[x * channels + c] = each[c];
  }
}

/// Blocks are subsampled as the mask's layout says. A pitch of 0 says that there are no bands.
FUNCTION void fill_blocks(LOCAL int* cells, GLOBAL const uchar* source, GLOBAL uchar* target, BlurPlane plane,
                          Area area, GLOBAL const int* band_sums, Bands bands) {
  const int channels = plane.tiling.channels, size = bands.size, shift = plane.mask.shift_x,
            width = plane.tiling.width;
  const int first_block = (area.left << shift) / size,
            blocks = ((area.right - 1) << shift) / size + 1 - first_block;
  const int origin = block_start(first_block, size, shift) * channels / SPAN * SPAN;
  const int end = min(block_start(first_block + blocks, size, shift), width) * channels;
  KEEP_LOOP for (int band = (area.top << bands.shift) / size;
                 block_start(band, size, bands.shift) < area.bottom; ++band) {
    const int top = block_start(band, size, bands.shift);
    const int bottom = min(block_start(band + 1, size, bands.shift), plane.tiling.to.height);
    sync_group();
    FOR_EACH_SPAN (first, origin, end)
      store_aligned_words(cells + (first - origin), bands.pitch != 0
                                                        ? load_band(band_sums, bands, band, first)
                                                        : sum_rows(source, plane, first, top, bottom, STACK));
    sync_group();
    KEEP_LOOP
    FOR_EACH_IN_GROUP (i, blocks) {
      const int left = block_start(first_block + i, size, shift),
                right = min(block_start(first_block + i + 1, size, shift), width);
      average_block(cells + (left * channels - origin), plane, 0, right - left, bottom - top);
    }
    sync_group();
    const Area part = {area.left, max(top, area.top), area.right, min(bottom, area.bottom)};
    FOR_EACH_STACK (first, y, part, channels) {
      const Lanes samples = load_aligned_words(cells + (first - origin));
      UNROLL
      for (int r = 0; r < STACK; ++r) {
        if (y + r < part.bottom) store_stored(target, plane, first, area.right * channels, y + r, samples);
      }
    }
  }
}
