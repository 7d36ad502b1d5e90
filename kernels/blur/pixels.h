// On a GPU, planes whose pixels are four bytes on a word.
#pragma once

#include "blur/samples.h"

/// `sum` plus a channel of the pixel, as load_weighted gives it.
FUNCTION uint add_weighted_sample(uint sum, uint pixel, const int channel, int alpha) {
  const uint alpha_in_place = pick_bytes(pixel, 0, 0x4444 ^ (4 ^ (alpha & 3)) << 4 * channel);
  return add_products(sum, pixel,
                      alpha == NO_CHANNEL || channel == alpha ? 1u << 8 * channel : alpha_in_place);
}

/// Stores them from column `x`, as far as column `end`.
FUNCTION void store_pixels(GLOBAL uchar* target, BlurPlane plane, int x, int end, int y, Lanes pixels) {
  const ByteRows to = plane.tiling.to;
  const SampleGrid grid = {plane.tiling.width, to.height, ELEMENTS_WORDS, 4, to.offset, to.stride, 4, 1};
  store_elements(target, grid, x, y, 0, end, pixels);
}
