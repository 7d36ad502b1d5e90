// One pixel at a time, in any layout and depth. Deep samples are rounded to 8 bits and widened again here.
#pragma once

#include "common/color.h"
#include "common/samples.h"

FUNCTION uint sample_offset(Component component, int x, int y) {
  return component.offset + y * component.stride + x * component.step;
}

FUNCTION uint load_sample(GLOBAL const uchar* at, FrameLayout frame, bool is_limited) {
  return narrow(load_plain(at, frame.sample_type), frame.sample_type, is_limited);
}

FUNCTION void store_sample(GLOBAL uchar* at, FrameLayout frame, int value, bool is_limited, bool is_chroma) {
  store_plain(at, frame.sample_type, widen(value & 255, frame.sample_type, is_limited, is_chroma));
}

FUNCTION int load_pixel(GLOBAL const uchar* data, FrameLayout frame, int x, int y) {
  uint pixel = load_sample(data + sample_offset(frame.first, x, y), frame, frame.limited_range);
  if (frame.model != MODEL_GRAY) {
    const int column = x >> frame.chroma_shift_x, row = y >> frame.chroma_shift_y;
    pixel |= load_sample(data + sample_offset(frame.second, column, row), frame, frame.limited_range) << 8;
    pixel |= load_sample(data + sample_offset(frame.third, column, row), frame, frame.limited_range) << 16;
  }
  if (frame.alpha_kind != ALPHA_STORED) return pixel | 0xff000000;
  return pixel | load_sample(data + sample_offset(frame.alpha, x, y), frame, false) << 24;
}

/// Of pixels that share chroma, the top left one stores it.
FUNCTION bool stores_chroma(FrameLayout frame, int x, int y) {
  return frame.model != MODEL_GRAY && !(x & frame.chroma_shift_x) && !(y & frame.chroma_shift_y);
}

FUNCTION void store_pixel(GLOBAL uchar* data, FrameLayout frame, int x, int y, int pixel) {
  store_sample(data + sample_offset(frame.first, x, y), frame, pixel, frame.limited_range, false);
  if (stores_chroma(frame, x, y)) {
    const int column = x >> frame.chroma_shift_x, row = y >> frame.chroma_shift_y;
    const bool is_chroma = frame.model == MODEL_YUV;
    store_sample(data + sample_offset(frame.second, column, row), frame, pixel >> 8, frame.limited_range,
                 is_chroma);
    store_sample(data + sample_offset(frame.third, column, row), frame, pixel >> 16, frame.limited_range,
                 is_chroma);
  }
  if (frame.alpha_kind == ALPHA_NONE) return;
  store_sample(data + sample_offset(frame.alpha, x, y), frame,
               frame.alpha_kind == ALPHA_STORED ? pixel >> 24 : 255, false, false);
}
