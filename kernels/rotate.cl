// Resamples one grid along an affine map, from the buffer itself or through an image of it.
#include "common/images.h"
#include "common/resample.h"

#define ROTATE_ROWS (IS_CPU_SHAPE ? CPU_ROTATE_ROWS : GPU_ROTATE_ROWS)

KERNEL rotate_buffer(GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target, SampleGrid to,
                     Resampling how) {
  const int top = thread_y() * ROTATE_ROWS;
  FOR_EACH_ACROSS (left, SPAN, to.width) {
    // Going down before going across keeps a slanted read within a few cache lines.
    KEEP_LOOP for (int row = top; row < min(top + ROTATE_ROWS, to.height); ++row) {
      const Footprint x = footprint(how.source_x, left + lane_index(), row, how.taps);
      const Footprint y = footprint(how.source_y, left + lane_index(), row, how.taps);
      if (IS_CPU_SHAPE) {
        for (int ahead = left + 2 * SPAN; ahead < left + 3 * SPAN; ahead += SPAN / 4) {
          prefetch_element(source, from, rough_position(how.source_x, ahead, row),
                           rough_position(how.source_y, ahead, row));
        }
        prefetch_element(target, to, left + 2 * SPAN, row);
      }
      const Lanes elements = how.taps == 2 && how.sample_type == SAMPLE_8 && lies_inside(x, y, from, 4)
                                 ? resample_bilinear(source, from, x, y)
                                 : encode(resample(source, from, x, y, how), how.sample_type);
      store_elements(target, to, left, row, 0, to.width, elements | how.forced_bits);
    }
  }
}

#ifdef HAS_IMAGES

// In the kernels below, lanes run down a column, so that neighbouring threads use neighbouring texels.

/// Gives an image a grid's elements, with deep samples as their plain values.
KERNEL fill_image(GLOBAL const uchar* source, SampleGrid from, WRITABLE_IMAGE image, SampleGrid to,
                  int sample_type) {
  const int top = thread_y() * SPAN;
  FOR_EACH_ACROSS (column, 1, top < to.height ? to.width : 0) {
    const Lanes stored = gather_elements(source, from, column, bounded(top + lane_index(), 0, to.height - 1));
    write_column(image, to, column, top, decode(stored, sample_type), sample_type);
  }
}

/// The float 2^23, added to a small positive value, leaves it rounded in the low bits.
#define ROUNDER 8388608.0f

FUNCTION int join_channels(const float* rounded, const int sample_type) {
  if (sample_type != SAMPLE_8) return as_int(rounded[0]) & 0xffff;
  return pick_bytes(pick_bytes(as_int(rounded[0]), as_int(rounded[1]), 0x40),
                    pick_bytes(as_int(rounded[2]), as_int(rounded[3]), 0x40), 0x5410);
}

/// The sampler's elements at positions in 1/256 of a sample. They fade to `fill` over the last sample's width
/// before `reach` outside the image; with a reach of 1/2 that is what bilinear taps on a filled border give.
FUNCTION Lanes read_fading(IMAGE image, SampleGrid grid, Lanes x, Lanes y, float reach, int fill,
                           const int sample_type) {
  int columns[SPAN], rows[SPAN], elements[SPAN];
  from_lanes(x + 128, columns);
  from_lanes(y + 128, rows);
  const float scale = sample_type == SAMPLE_8 ? 255 : 65535, half_width = 0.5f * grid.width,
              half_height = 0.5f * grid.height;
  UNROLL
  for (int i = 0; i < SPAN; ++i) {
    const float u = columns[i] * (1 / 256.0f), v = rows[i] * (1 / 256.0f);
    const float4 texel = read_linear(image, u, v);
    const float cover = saturated(half_width + reach - fabs(u - half_width)) *
                        saturated(half_height + reach - fabs(v - half_height));
    float channels[4] = {texel.x, texel.y, texel.z, texel.w};
    UNROLL
    for (int c = 0; c < 4; ++c) {
      const float outside = sample_type == SAMPLE_8 ? fill >> 8 * c & 255 : fill;
      channels[c] = multiply_add(multiply_add(channels[c], scale, -outside), cover, outside + ROUNDER);
    }
    elements[i] = join_channels(channels, sample_type);
  }
  return to_lanes(elements);
}

/// The border is filled or clamped.
FUNCTION Lanes read_bilinear(IMAGE image, SampleGrid grid, Resampling how, int column, int top,
                             const int sample_type) {
  return read_fading(image, grid, position(how.source_x, column, top + lane_index(), 2),
                     position(how.source_y, column, top + lane_index(), 2),
                     how.border == BORDER_FILL ? 0.5f : 1e9f, how.fill, sample_type);
}

/// The usual case, apart because it needs few registers.
KERNEL rotate_bilinear(IMAGE image, SampleGrid from, GLOBAL uchar* target, SampleGrid to, Resampling how) {
  const int top = thread_y() * SPAN;
  FOR_EACH_ACROSS (column, 1, top < to.height ? to.width : 0) {
    if (how.sample_type != SAMPLE_8) {
      store_column(target, to, to.access, column, top,
                   encode(read_bilinear(image, from, how, column, top, SAMPLE_16), how.sample_type));
    } else if (to.access == ELEMENTS_BYTES) {
      store_column(target, to, ELEMENTS_BYTES, column, top,
                   read_bilinear(image, from, how, column, top, SAMPLE_8));
    } else if (to.access == ELEMENTS_SHORTS) {
      store_column(target, to, ELEMENTS_SHORTS, column, top,
                   read_bilinear(image, from, how, column, top, SAMPLE_8));
    } else {
      store_column(target, to, to.access, column, top,
                   read_bilinear(image, from, how, column, top, SAMPLE_8) | how.forced_bits);
    }
  }
}

/// As rotate_bilinear, for packed 4:2:2 in whole words. One image shows the frame as pixels, the other as
/// pairs.
KERNEL rotate_pairs(IMAGE pixel_image, SampleGrid pixels, Resampling luma, IMAGE pair_image, SampleGrid pairs,
                    Resampling chroma, GLOBAL uchar* target, SampleGrid to, int luma_bits) {
  const int top = thread_y() * SPAN;
  FOR_EACH_ACROSS (column, 1, top < to.height ? to.width : 0) {
    const Lanes left = read_bilinear(pixel_image, pixels, luma, 2 * column, top, SAMPLE_8);
    const Lanes right = read_bilinear(pixel_image, pixels, luma, 2 * column + 1, top, SAMPLE_8);
    const Lanes shared = read_bilinear(pair_image, pairs, chroma, column, top, SAMPLE_8);
    store_column(target, to, ELEMENTS_WORDS, column, top,
                 (((left & 0xffff) | right << 16) & luma_bits) | (shared & ~luma_bits));
  }
}

FUNCTION Lanes read_bicubic(IMAGE image, SampleGrid grid, Footprint x, Footprint y, int sample_type) {
  const int channels = channels_of(grid, sample_type);
  Sums total = no_sums();
  KEEP_LOOP for (int j = 0; j < 4; ++j) {
    Sums row = no_sums();
    KEEP_LOOP for (int i = 0; i < 4; ++i) {
      const Lanes elements =
          read_fading(image, grid, (x.first + i) << 8, (y.first + j) << 8, 1, 0, sample_type);
      row = add_tap(row, elements, tap_weight(x.fraction, i, 4), channels, sample_type);
    }
    total = add_row(total, row, tap_weight(y.fraction, j, 4), channels, sample_type);
  }
  return to_elements(total, channels, sample_type);
}

/// Any interpolation and border. A sampler does not know every border, so taps outside come from the buffer.
KERNEL rotate_image(IMAGE image, GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target,
                    SampleGrid to, Resampling how) {
  const int top = thread_y() * SPAN;
  if (top >= to.height) return;
  FOR_EACH_ACROSS (column, 1, to.width) {
    const Footprint x = footprint(how.source_x, column, top + lane_index(), how.taps);
    const Footprint y = footprint(how.source_y, column, top + lane_index(), how.taps);
    Lanes plain;
    if (!lies_inside(x, y, from, how.taps)) {
      plain = resample(source, from, x, y, how);
    } else if (how.taps == 4) {
      plain = read_bicubic(image, from, x, y, how.sample_type);
    } else {
      plain = read_fading(image, from, x.first << 8 | x.fraction, y.first << 8 | y.fraction, 1, 0,
                          how.sample_type);
    }
    store_column(target, to, to.access, column, top, encode(plain, how.sample_type) | how.forced_bits);
  }
}

#endif
