// Resamples one grid along an affine map, from the buffer itself or through an image of it.
#include "common/resample.h"

#ifdef CPU_SHAPE
#define ROTATE_ROWS CPU_ROTATE_ROWS
#else
#define ROTATE_ROWS GPU_ROTATE_ROWS
#endif

KERNEL rotate_buffer(GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target, SampleGrid to,
                     Resampling how) {
  const int top = thread_y() * ROTATE_ROWS;
  FOR_EACH_ACROSS (left, SPAN, to.width) {
    // Going down before going across keeps a slanted read within a few cache lines.
    KEEP_LOOP for (int row = top; row < min(top + ROTATE_ROWS, to.height); ++row) {
      const Footprint x = footprint(how.source_x, left + lane_index(), row, how.taps);
      const Footprint y = footprint(how.source_y, left + lane_index(), row, how.taps);
      const Lanes elements = how.taps == 2 && how.sample_type == SAMPLE_8 && lies_inside(x, y, from, 2)
                                 ? resample_bilinear(source, from, x, y)
                                 : encode(resample(source, from, x, y, how), how.sample_type);
      store_elements(target, to, left, row, 0, to.width, elements | how.forced_bits);
    }
  }
}

#ifdef __IMAGE_SUPPORT__

/// Lays a grid out as an image can take it, with deep samples as their plain values.
KERNEL pack_for_image(GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target, SampleGrid to,
                      int sample_type) {
  const int y = thread_y();
  if (y >= to.height) return;
  FOR_EACH_ACROSS (x, SPAN, to.width) {
    store_elements(target, to, x, y, 0, to.width,
                   decode(load_elements(source, from, x, y, 0, to.width), sample_type));
  }
}

FUNCTION int to_integer(float unit, float scale) { return as_int(fma(unit, scale, 8388608.0f)); }

/// The sampler's elements at positions in 1/256 of a sample.
FUNCTION Lanes read_elements(IMAGE image, Lanes x, Lanes y, const int sample_type) {
  int columns[SPAN], rows[SPAN], elements[SPAN];
  from_lanes(x + 128, columns), from_lanes(y + 128, rows);
  const float scale = sample_type == SAMPLE_8 ? 255 : 65535;
  UNROLL
  for (int i = 0; i < SPAN; ++i) {
    const float4 texel = read_linear(image, columns[i] * (1 / 256.0f), rows[i] * (1 / 256.0f));
    const uint first = to_integer(texel.x, scale);
    elements[i] =
        sample_type != SAMPLE_8
            ? first & 0xffff
            : pick_bytes(pick_bytes(first, to_integer(texel.y, scale), 0x40),
                         pick_bytes(to_integer(texel.z, scale), to_integer(texel.w, scale), 0x40), 0x5410);
  }
  return to_lanes(elements);
}

FUNCTION Lanes read_bicubic(IMAGE image, Footprint x, Footprint y, int channels, int sample_type) {
  Sums total = no_sums();
  KEEP_LOOP for (int j = 0; j < 4; ++j) {
    Sums row = no_sums();
    KEEP_LOOP for (int i = 0; i < 4; ++i) {
      const Lanes elements = read_elements(image, (x.first + i) << 8, (y.first + j) << 8, sample_type);
      row = add_tap(row, elements, tap_weight(x.fraction, i, 4), channels, sample_type);
    }
    total = add_row(total, row, tap_weight(y.fraction, j, 4), channels, sample_type);
  }
  return to_elements(total, channels, sample_type);
}

/// Lanes run down a column, so that neighbouring threads read neighbouring texels. A sampler knows neither
/// the fill colour nor every border, so taps outside the frame come from the buffer.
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
      plain = read_bicubic(image, x, y, channels_of(from, how.sample_type), how.sample_type);
    } else {
      plain = read_elements(image, x.first << 8 | x.fraction, y.first << 8 | y.fraction, how.sample_type);
    }

    int elements[SPAN];
    from_lanes(encode(plain, how.sample_type) | how.forced_bits, elements);
    UNROLL
    for (int i = 0; i < SPAN; ++i) {
      if (top + i < to.height) store_element(target + element_offset(to, column, top + i), to, elements[i]);
    }
  }
}

#endif
