// One pixel at a time, in any layout and depth. Deep samples are rounded to 8 bits and widened again here.
#pragma once

#include "common/color.h"

FUNCTION uint sample_offset(Component component, int x, int y) {
  return component.offset + y * component.stride + x * component.step;
}

FUNCTION int load_sample(GLOBAL const uchar* at, FrameLayout frame) {
  if (frame.sample_type == SAMPLE_8) return at[0];
  const uint word = frame.sample_type == SAMPLE_16_BIG ? at[0] << 8 | at[1] : at[1] << 8 | at[0];
  if (frame.sample_type >= SAMPLE_16_LITTLE) return (word + 128) / 257;
  const uint value = frame.sample_type == SAMPLE_10_HIGH ? word >> 6 : word;
  return min(frame.limited_range ? (value + 2) >> 2 : (value * 255 + 511) / 1023, 255u);
}

FUNCTION uint widen(uint value, FrameLayout frame, bool is_chroma) {
  if (frame.sample_type >= SAMPLE_16_LITTLE) return value * 257;
  // Full-range chroma is scaled about its middle, so that 128 becomes the neutral 512.
  const uint full_range = (uint)max((int)value * 1023 + (is_chroma ? 127 - 384 : 127), 0) / 255;
  const uint wide = frame.limited_range ? value << 2 : full_range;
  return frame.sample_type == SAMPLE_10_HIGH ? wide << 6 : wide;
}

FUNCTION void store_sample(GLOBAL uchar* at, FrameLayout frame, int value, bool is_chroma) {
  if (frame.sample_type == SAMPLE_8) {
    at[0] = value;
    return;
  }
  const uint word = widen(value & 255, frame, is_chroma);
  // The bytes of a 16-bit sample are equal, so their order is moot.
  at[0] = word;
  at[1] = word >> 8;
}

FUNCTION int load_pixel(GLOBAL const uchar* data, FrameLayout frame, int x, int y) {
  uint pixel = load_sample(data + sample_offset(frame.first, x, y), frame);
  if (frame.model != MODEL_GRAY) {
    const int column = x >> frame.chroma_shift_x, row = y >> frame.chroma_shift_y;
    pixel |= load_sample(data + sample_offset(frame.second, column, row), frame) << 8;
    pixel |= load_sample(data + sample_offset(frame.third, column, row), frame) << 16;
  }
  if (frame.alpha_kind != ALPHA_STORED) return pixel | 0xff000000;
  return pixel | (uint)load_sample(data + sample_offset(frame.alpha, x, y), frame) << 24;
}

/// Of pixels that share chroma, the top left one stores it.
FUNCTION void store_pixel(GLOBAL uchar* data, FrameLayout frame, int x, int y, int pixel) {
  store_sample(data + sample_offset(frame.first, x, y), frame, pixel, false);
  if (frame.model != MODEL_GRAY && !(x & frame.chroma_shift_x) && !(y & frame.chroma_shift_y)) {
    const int column = x >> frame.chroma_shift_x, row = y >> frame.chroma_shift_y;
    store_sample(data + sample_offset(frame.second, column, row), frame, pixel >> 8, true);
    store_sample(data + sample_offset(frame.third, column, row), frame, pixel >> 16, true);
  }
  if (frame.alpha_kind == ALPHA_NONE) return;
  store_sample(data + sample_offset(frame.alpha, x, y), frame,
               frame.alpha_kind == ALPHA_STORED ? pixel >> 24 : 255, false);
}
