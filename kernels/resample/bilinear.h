// The usual case on a GPU, in kernels of its own because it needs few registers: the sampler alone gives the
// result.
#pragma once

#include "resample/sampler.h"

/// Runs `statement` in one of three copies. Rare settings' branches would slow the usual ones by a fifth.
#define IN_CASE_OF(how, statement)                                                                     \
  if (!SPECIALISES || how.taps != 2 || how.border > BORDER_CLAMP || how.warping.kind >= WARP_SENSOR) { \
    statement;                                                                                         \
  } else if (how.warping.kind == WARP_NONE) {                                                          \
    how = as_usual(how, WARP_NONE);                                                                    \
    statement;                                                                                         \
  } else {                                                                                             \
    how = as_usual(how, WARP_PERSPECTIVE | WARP_LENS);                                                 \
    statement;                                                                                         \
  }

/// The same settings, in a form that shows the compiler what they cannot be.
FUNCTION Resampling as_usual(Resampling how, const int warpings) {
  how.taps = 2;
  how.border &= BORDER_CLAMP;
  how.warping.kind &= warpings;
  return how;
}

/// `at` is from column_positions.
FUNCTION Lanes read_bilinear(IMAGE image, SampleGrid grid, Resampling how, Positions at,
                             const int sample_type) {
  // Apart, since a branch between the lanes' reads would keep them from overlapping.
  if (how.border == BORDER_WRAP &&
      !every((at.x <= 256 * (grid.width - 1)) & (at.y <= 256 * (grid.height - 1))))
    return or_fill(read_fading(image, grid, at.x, at.y, 1e9f, 0, sample_type, true), at, how);
  const float reach = how.border == BORDER_FILL ? 0.5f : 1e9f;
  return or_fill(read_fading(image, grid, at.x, at.y, reach, how.fill, sample_type, false), at, how);
}

/// The place inside a mirrored border that looks the same through a sampler that clamps.
FUNCTION Lanes mirrored_inside(Lanes position, int size) {
  const Lanes phase = fold(position + 128, 512 * size, BORDER_WRAP);
  return min(phase, 512 * size - phase) - 128;
}

/// Where bilinear taps give what `how` asks for. Mirrored and wrapped borders are folded inside.
FUNCTION Positions column_positions(SampleGrid grid, Resampling how, GLOBAL const int* factors, int column,
                                    int top) {
  Positions at = positions_of(how, factors, column, top + lane_index(), how.taps, false);
  if (how.taps == 2 && how.border <= BORDER_CLAMP) return at;
  at.x &= how.taps == 1 ? ~255 : ~0;
  at.y &= how.taps == 1 ? ~255 : ~0;
  if (how.border == BORDER_WRAP) {
    at.x = fold(at.x, 256 * grid.width, BORDER_WRAP);
    at.y = fold(at.y, 256 * grid.height, BORDER_WRAP);
  }
  if (how.border != BORDER_MIRROR) return at;
  at.x = mirrored_inside(at.x, grid.width);
  at.y = mirrored_inside(at.y, grid.height);
  return at;
}

/// Weighs the pixels that came out of the sampler less than opaque. One at a time, they need few registers.
FUNCTION void weigh_column(Lanes pixels, Positions at, GLOBAL const uchar* source, SampleGrid from,
                           GLOBAL uchar* target, SampleGrid to, Resampling how, int column, int top) {
  how.taps = 2;
  if (how.border == BORDER_MIRROR) how.border = BORDER_CLAMP;
  KEEP_LOOP for (int row = top; row < min(top + SPAN, to.height); ++row) {
    const Lanes pixel = first_lane(pixels);
    const Lanes weighted = weigh_pixels(pixel, pixel, source, from, footprint(first_lane(at.x), 2),
                                        footprint(first_lane(at.y), 2), how);
    if (first_lane(at.hidden) >= 0)
      store_element(target + element_offset(to, column, row), to, first_lane(weighted));
    pixels = shift_in_right(pixels, 0);
    at.x = shift_in_right(at.x, 0);
    at.y = shift_in_right(at.y, 0);
    at.hidden = shift_in_right(at.hidden, 0);
  }
}

FUNCTION void sample_column(IMAGE image, SampleGrid from, GLOBAL uchar* target, SampleGrid to, Resampling how,
                            GLOBAL const int* factors, int column, int top) {
  const Positions at = column_positions(from, how, factors, column, top);
  if (how.sample_type != SAMPLE_8) {
    store_column(target, to, to.access, column, top,
                 encode(read_bilinear(image, from, how, at, SAMPLE_16), how.sample_type));
  } else if (to.access == ELEMENTS_BYTES) {
    store_column(target, to, ELEMENTS_BYTES, column, top, read_bilinear(image, from, how, at, SAMPLE_8));
  } else if (to.access == ELEMENTS_SHORTS) {
    store_column(target, to, ELEMENTS_SHORTS, column, top, read_bilinear(image, from, how, at, SAMPLE_8));
  } else {
    store_column(target, to, to.access, column, top,
                 read_bilinear(image, from, how, at, SAMPLE_8) | how.forced_bits);
  }
}

KERNEL sample_bilinear(IMAGE image, GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target,
                       SampleGrid to, Resampling how, GLOBAL const int* factors) {
  const int top = thread_y() * SPAN;
  FOR_EACH_ACROSS (column, 1, top < to.height ? to.width : 0) {
    IN_CASE_OF(how, sample_column(image, from, target, to, how, factors, column, top))
  }
}

FUNCTION void sample_column_with_alpha(IMAGE image, GLOBAL const uchar* source, SampleGrid from,
                                       GLOBAL uchar* target, SampleGrid to, Resampling how,
                                       GLOBAL const int* factors, int column, int top) {
  const Positions at = column_positions(from, how, factors, column, top);
  const Lanes pixels = read_bilinear(image, from, how, at, SAMPLE_8);
  store_column(target, to, to.access, column, top, pixels);
  if (!every(((~pixels & how.alpha_bits) == 0) | (pixels == how.black)))
    weigh_column(pixels, at, source, from, target, to, how, column, top);
}

/// As sample_bilinear, for pixels that hold their alpha.
KERNEL sample_with_alpha(IMAGE image, GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target,
                         SampleGrid to, Resampling how, GLOBAL const int* factors) {
  const int top = thread_y() * SPAN;
  FOR_EACH_ACROSS (column, 1, top < to.height ? to.width : 0) {
    IN_CASE_OF(how, sample_column_with_alpha(image, source, from, target, to, how, factors, column, top))
  }
}

FUNCTION Lanes read_pairs(IMAGE pixel_image, SampleGrid pixels, Resampling luma, IMAGE pair_image,
                          SampleGrid pairs, Resampling chroma, int luma_bits, GLOBAL const int* factors,
                          int column, int top) {
  chroma.taps = luma.taps;
  chroma.border = luma.border;
  chroma.warping.kind = luma.warping.kind;
  const Lanes left = read_bilinear(pixel_image, pixels, luma,
                                   column_positions(pixels, luma, factors, 2 * column, top), SAMPLE_8);
  const Lanes right = read_bilinear(pixel_image, pixels, luma,
                                    column_positions(pixels, luma, factors, 2 * column + 1, top), SAMPLE_8);
  const Lanes shared = read_bilinear(pair_image, pairs, chroma,
                                     column_positions(pairs, chroma, factors, column, top), SAMPLE_8);
  return (((left & 0xffff) | right << 16) & luma_bits) | (shared & ~luma_bits);
}

/// As sample_bilinear, for packed 4:2:2 in whole words. One image shows the frame as pixels, the other as
/// pairs.
KERNEL sample_pairs(IMAGE pixel_image, SampleGrid pixels, Resampling luma, IMAGE pair_image, SampleGrid pairs,
                    Resampling chroma, GLOBAL uchar* target, SampleGrid to, int luma_bits,
                    GLOBAL const int* factors) {
  const int top = thread_y() * SPAN;
  FOR_EACH_ACROSS (column, 1, top < to.height ? to.width : 0) {
    Lanes words;
    IN_CASE_OF(luma, words = read_pairs(pixel_image, pixels, luma, pair_image, pairs, chroma, luma_bits,
                                        factors, column, top))
    if (to.spare_bits != 0 && column == to.width - 1) {
      const Lanes before = gather_elements(target, to, column, bounded(top + lane_index(), 0, to.height - 1));
      words ^= (words ^ before) & to.spare_bits;
    }
    store_column(target, to, ELEMENTS_WORDS, column, top, words);
  }
}
