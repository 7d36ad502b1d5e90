// From a frame to candidate pixels in stages, through working planes. It takes every setting.
#pragma once

#include "canny/measured.h"
#include "canny/ridges.h"
#include "common/gaussian.h"
#include "common/load.h"

KERNEL read_luma(GLOBAL const uchar* source, FrameLayout from, Weighing weighing, GLOBAL uchar* luma,
                 CannyPlanes planes) {
  FOR_EACH_PATCH (place, from) {
    const Patch levels = load_levels(source, from, weighing, place);
    FOR_EACH_ROW (r) store_bytes(luma + (place.y[0] + r) * planes.pitch + place.x, levels.row[r]);
  }
}

KERNEL blur_luma(GLOBAL const uchar* luma, GLOBAL uchar* blurred, Tiling tiling, Gaussian gaussian,
                 GLOBAL const int* weights) {
  GROUP_SHARED GaussianRoom room;
  tiling.channels = 1;  // As a constant, it removes code.
  blur_bytes(&room, luma, blurred, tiling, area_of_group(tiling), gaussian, weights, 0, 0, 0);
}

/// A group takes OWN_COLUMNS of a row of blocks: gradients into local memory, then their ridges. It is the
/// last to need the measurements, and clears them.
KERNEL find_ridges(GLOBAL const uchar* levels, CannyPlanes planes, Sobel sobel, Thresholds given,
                   int use_picked, GLOBAL const Thresholds* picked, GLOBAL uint* measurements,
                   GLOBAL ulong* edges, GLOBAL ulong* undecided, GLOBAL uint* labels) {
  enum { SPANS = GRADIENT_COLUMNS / SPAN, BLOCKS = OWN_COLUMNS / BLOCK_WIDTH };
  GROUP_SHARED int cells[GRADIENT_ROWS * GRADIENT_COLUMNS] __attribute__((aligned(16)));
  GROUP_SHARED Ridges parts[STRIPS * BLOCKS];
  const int left = group_x() * OWN_COLUMNS, top = group_y() * BLOCK_HEIGHT;
  const int columns = min((int)OWN_COLUMNS, planes.width - left);
  const Thresholds thresholds = {use_picked ? picked->low : given.low,
                                 use_picked ? picked->high : given.high};
  FOR_EACH_IN_GROUP (i, left == 0 && top == 0 ? (int)sizeof(Measurements) / 4 : 0) measurements[i] = 0;

  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, STRIPS * SPANS) {
    const int column = i % SPANS * SPAN, row = i / SPANS * (GRADIENT_ROWS / STRIPS);
    if (column > rounded_up(columns, SPAN) + GRADIENT_MARGIN) continue;
    WITH_RADIUS(sobel, describe_strip(cells + row * GRADIENT_COLUMNS + column, levels, planes, sobel.squared,
                                      left + column - GRADIENT_MARGIN, top + row - 1, radius))
  }
  sync_group();
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, STRIPS * SPANS) {
    const int column = i % SPANS * SPAN, strip = i / SPANS;
    if (column >= columns) continue;
    thin_strip(parts + strip * BLOCKS + column / BLOCK_WIDTH, cells + GRADIENT_MARGIN + column,
               strip * (BLOCK_HEIGHT / STRIPS), sobel.squared, thresholds);
  }
  sync_group();
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, (columns + BLOCK_WIDTH - 1) / BLOCK_WIDTH)
    store_block(edges, undecided, labels, block_index(planes, left, top) + i, parts + i, STRIPS, BLOCKS);
}
