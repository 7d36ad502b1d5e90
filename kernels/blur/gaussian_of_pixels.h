// blur_bytes on a GPU, for pixels of four bytes that are not opaque. It takes four rows at a time, and keeps
// sums of 32 bits for each channel.
#pragma once

#include "blur/pixels.h"
#include "common/gaussian.h"

enum { PIXEL_COLUMNS = GPU_GAUSSIAN_SAMPLES / SPAN, PIXEL_ROWS = 4 };

/// Threads that are four columns apart then use different banks.
FUNCTION LOCAL int* pixel_cell(LOCAL GaussianRoom* room, int row, int column) {
  return (LOCAL int*)room->cells + SPAN * (row * PIXEL_COLUMNS + spread(column, PIXEL_COLUMNS));
}

FUNCTION void add_pixels_down(int (*sums)[SPAN], const Chunk* pixels, int4 weights, int alpha) {
  const int each[PIXEL_ROWS] = {weights.x, weights.y, weights.z, weights.w};
  UNROLL
  for (int c = 0; c < SPAN; ++c) {
    uint values[4];
    UNROLL
    for (int i = 0; i < 4; ++i) values[i] = add_weighted_sample(0, pixels[i], c, alpha);
    const uint upper = pick_bytes(values[0], values[1], 0x5410),
               lower = pick_bytes(values[2], values[3], 0x5410);
    UNROLL
    for (int r = 0; r < PIXEL_ROWS; ++r) sums[r][c] = add_half_products(sums[r][c], upper, lower, each[r]);
  }
}

/// From row `top`, which is a radius above the four rows.
FUNCTION void sum_pixels_down(LOCAL GaussianRoom* room, int column, GLOBAL const uchar* source,
                              BlurPlane plane, int x, int top, GLOBAL const int4* table, int quads,
                              const bool is_inside) {
  int sums[PIXEL_ROWS][SPAN] = {{0}};
  Chunk next[4];
  load_quad(next, source, plane.tiling.from, 4 * x, top, is_inside);
  KEEP_LOOP for (int quad = 0; quad < quads; ++quad) {
    const Chunk pixels[4] = {next[0], next[1], next[2], next[3]};
    if (quad + 1 < quads) load_quad(next, source, plane.tiling.from, 4 * x, top + 4 * quad + 4, is_inside);
    add_pixels_down(sums, pixels, table[quad], plane.alpha);
  }
  UNROLL
  for (int r = 0; r < PIXEL_ROWS; ++r) store_aligned_words(pixel_cell(room, r, column), to_lanes(sums[r]));
}

/// The four pixels whose halo starts at `column`, a multiple of four.
FUNCTION Lanes sum_pixels_across(LOCAL GaussianRoom* room, int row, int column, BlurPlane plane,
                                 GLOBAL const int4* table, int quads, int total) {
  Lanes sums[SPAN];
  UNROLL
  for (int o = 0; o < SPAN; ++o) sums[o] = 0;
  KEEP_LOOP for (int quad = 0; quad < quads; ++quad) {
    const int4 weights = table[quad];
    UNROLL
    for (int i = 0; i < SPAN; ++i) {
      const Lanes input = load_aligned_words(pixel_cell(room, row, i) + column + SPAN * quad);
      UNROLL
      for (int o = 0; o < SPAN; ++o)
        sums[o] += input * ((i >= o ? weights.x >> 8 * (i - o) : weights.w >> 8 * (i - o + 3)) & 255);
    }
  }
  int means[SPAN];
  UNROLL
  for (int o = 0; o < SPAN; ++o) means[o] = join_bytes(means_of(sums[o], total, plane));
  return to_lanes(means);
}

/// The weights add up to `total`. Both radii are above 0.
FUNCTION void blur_pixels(LOCAL GaussianRoom* room, GLOBAL const uchar* source, GLOBAL uchar* target,
                          BlurPlane plane, Area area, Gaussian gaussian, GLOBAL const int* table, int total) {
  const int halo = rounded_up(gaussian.across.radius, SPAN), reach = gaussian.down.radius;
  const int quads_down = (2 * reach + 7) >> 2;
  GLOBAL const int4* down = (GLOBAL const int4*)(table + gaussian.down.quads);
  KEEP_LOOP for (int y = area.top; y < area.bottom; y += PIXEL_ROWS) {
    sync_group();
    FOR_EACH_SHARE (column, 0, rounded_up(area.right - area.left, SPAN) + 2 * halo, 1) {
      const int x = reflect(area.left - halo + column, plane.tiling.width), top = y - reach;
      if (SPECIALISES && top >= 0 && top + 4 * quads_down <= plane.tiling.from.height) {
        sum_pixels_down(room, column, source, plane, x, top, down, quads_down, true);
      } else {
        sum_pixels_down(room, column, source, plane, x, top, down, quads_down, false);
      }
    }
    sync_group();
    FOR_EACH_SHARE (i, 0, PIXEL_ROWS * PIXEL_COLUMNS, SPAN) {
      const int row = i / PIXEL_COLUMNS, column = i % PIXEL_COLUMNS;
      if (area.left + column < area.right && y + row < area.bottom)
        store_pixels(
            target, plane, area.left + column, area.right, y + row,
            sum_pixels_across(room, row, column, plane, (GLOBAL const int4*)(table + gaussian.across.quads),
                              halo / 2 + 1, total));
    }
  }
}
