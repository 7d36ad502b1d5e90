// Resamples one grid along a map, from the buffer itself or through an image of it.
#include "resample/images.h"
#include "resample/weighted.h"

#define RESAMPLED_ROWS (IS_CPU_SHAPE ? CPU_RESAMPLED_ROWS : GPU_RESAMPLED_ROWS)

/// Tells a CPU of the taps two spans ahead, if they go on in a line.
FUNCTION void prefetch_taps(GLOBAL const uchar* source, SampleGrid from, Lanes x, Lanes y) {
  int offsets[SPAN];
  from_lanes(y * (int)from.stride + x * from.step, offsets);
  const uint ahead = from.offset + 2 * ((uint)offsets[SPAN - 1] - offsets[0]);
  UNROLL
  for (int i = 0; i < SPAN; i += 4) prefetch_byte(source, ahead + offsets[i]);
}

KERNEL resample_buffer(GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target, SampleGrid to,
                       Resampling how, GLOBAL const int* factors) {
  const int top = thread_y() * RESAMPLED_ROWS;
  FOR_EACH_ACROSS (left, SPAN, to.width) {
    // A position takes many steps that wait for one another. Apart from the taps, a CPU overlaps several
    // rows'.
    Positions places[RESAMPLED_ROWS];
    KEEP_LOOP for (int r = 0; r < RESAMPLED_ROWS; ++r) places[r] =
        positions_of(how, factors, left + lane_index(), top + r, how.taps, true);
    // Going down before going across keeps a slanted read within a few cache lines.
    KEEP_LOOP for (int r = 0; r < RESAMPLED_ROWS && top + r < to.height; ++r) {
      const int row = top + r;
      const Positions at = places[r];
      const Footprint x = footprint(at.x, how.taps), y = footprint(at.y, how.taps);
      prefetch_taps(source, from, x.first, y.first);
      prefetch_element(target, to, left + 2 * SPAN, row);
      Lanes common;
      const Lanes plain = how.taps == 2 && how.sample_type == SAMPLE_8 && lies_inside(x, y, from, 4)
                              ? resample_bilinear(source, from, x, y, &common)
                              : resample(source, from, x, y, how, &common);
      Lanes elements = or_fill(weigh_pixels(plain, common, source, from, x, y, how), at, how);
      if (how.sample_type != SAMPLE_8) elements = encode(elements, how.sample_type);
      store_elements(target, to, left, row, 0, to.width, elements | how.forced_bits);
    }
  }
}

#ifdef HAS_IMAGES

#include "resample/sampler.h"
#ifdef HAS_THREAD_GROUPS
#include "resample/bilinear.h"
#endif

/// Gives an image a grid's elements, with deep samples as their plain values.
KERNEL fill_image(GLOBAL const uchar* source, SampleGrid from, WRITABLE_IMAGE image, SampleGrid to,
                  int sample_type) {
  const int top = thread_y() * SPAN;
  FOR_EACH_ACROSS (column, 1, top < to.height ? to.width : 0) {
    const Lanes stored = gather_elements(source, from, column, bounded(top + lane_index(), 0, to.height - 1));
    write_column(image, to, column, top, decode(stored, sample_type), sample_type);
  }
}

FUNCTION Lanes read_bicubic(IMAGE image, SampleGrid grid, Footprint x, Footprint y, int sample_type,
                            Lanes* common) {
  const int channels = channels_of(grid, sample_type);
  *common = -1;
  Sums total = no_sums();
  KEEP_LOOP for (int j = 0; j < 4; ++j) {
    Sums row = no_sums();
    KEEP_LOOP for (int i = 0; i < 4; ++i) {
      const Lanes elements =
          read_fading(image, grid, (x.first + i) << 8, (y.first + j) << 8, 1, 0, sample_type, false);
      *common &= elements;
      row = add_tap(row, elements, tap_weight(x.fraction, i, 4), channels, sample_type);
    }
    total = add_row(total, row, tap_weight(y.fraction, j, 4), channels, sample_type);
  }
  return to_elements(total, channels, sample_type);
}

/// Any interpolation and border. A sampler does not know every border, so taps outside come from the buffer.
KERNEL sample_image(IMAGE image, GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target,
                    SampleGrid to, Resampling how, GLOBAL const int* factors) {
  const int top = thread_y() * SPAN;
  if (top >= to.height) return;
  FOR_EACH_ACROSS (column, 1, to.width) {
    const Positions at = positions_of(how, factors, column, top + lane_index(), how.taps, true);
    Footprint x = footprint(at.x, how.taps), y = footprint(at.y, how.taps);
    if (how.border == BORDER_WRAP) {  // Then only the taps on a seam are outside.
      x.first = fold(x.first, from.width, BORDER_WRAP);
      y.first = fold(y.first, from.height, BORDER_WRAP);
    }
    Lanes plain, common;
    if (!lies_inside(x, y, from, how.taps)) {
      plain = resample(source, from, x, y, how, &common);
    } else if (how.taps == 4) {
      plain = read_bicubic(image, from, x, y, how.sample_type, &common);
    } else {
      common = plain = read_fading(image, from, x.first << 8 | x.fraction, y.first << 8 | y.fraction, 1, 0,
                                   how.sample_type, false);
    }
    const Lanes elements = or_fill(weigh_pixels(plain, common, source, from, x, y, how), at, how);
    store_column(target, to, to.access, column, top, encode(elements, how.sample_type) | how.forced_bits);
  }
}

#endif
