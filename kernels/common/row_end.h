// A GPU's 8-bit patches that reach past the end of their rows. The whole launch waits for the threads that
// have one, so they take the shortest way.
#pragma once

#include "common/any_layout.h"

FUNCTION bool is_row_end(FrameLayout frame, Place place) {
  return !IS_CPU_SHAPE && place.x + SPAN > frame.width && frame.access != ACCESS_ANY &&
         frame.access < ACCESS_DEEP;
}

/// `count` columns, fewer than SPAN, are inside the frame.
FUNCTION Patch with_last_column_repeated(Patch patch, int count) {
  FOR_EACH_ROW (r) {
    int each[SPAN];
    from_lanes(patch.row[r], each);
    UNROLL
    for (int i = 1; i < SPAN; ++i) each[i] = i < count && i < SPAN - 1 ? each[i] : each[i - 1];
    patch.row[r] = to_lanes(each);
  }
  return patch;
}

/// Where a span has several words, of which some may be past the buffer. Lanes past the end are unspecified.
FUNCTION Patch load_packed_end(GLOBAL const uchar* data, FrameLayout frame, Place place) {
  const int step = frame.first.step, last = ((frame.width - place.x) * step - 1) & ~3;
  // Where in two neighbouring words the second and the third pixel start.
  const uint second = 0x3210 + 0x1111 * (step == 2 ? 0 : step), third = 0x3210 + 0x1111 * (2 * step - 4);
  Patch patch;
  FOR_EACH_ROW (r) {
    const uint start = word_offset(frame.first, step * place.x, place.y[r]);
    uint words[3];
    UNROLL
    for (int i = 0; i < 3; ++i) words[i] = *(GLOBAL const uint*)(data + (start + min(4 * i, last)));
    const int pixels[SPAN] = {
        (int)pick_bytes(words[0], 255, frame.load_selector),
        (int)pick_bytes(pick_bytes(words[0], words[1], second), 255,
                        frame.load_selector + (step == 2 ? 2 : 0)),
        (int)pick_bytes(pick_bytes(words[1], words[2], third), 255, frame.load_selector)};
    patch.row[r] = to_lanes(pixels);
  }
  return patch;
}

FUNCTION void store_row_end(GLOBAL uchar* data, FrameLayout frame, Place place, Patch pixels) {
  const int count = (frame.width - place.x) & (SPAN - 1);
  frame.sample_type = SAMPLE_8;
  FOR_EACH_ROW_IN_TURN (y, pixels, place, frame) {
    if (frame.access != ACCESS_QUADS) {
      UNROLL
      for (int c = 0; c < 4; ++c) store_part(data, frame, c, place.x, y, count, pixels.row[0] >> 8 * c);
      continue;
    }
    int each[SPAN];
    from_lanes(permute_bytes(pixels.row[0], frame.store_selector), each);
    GLOBAL int* words = (GLOBAL int*)(data + word_offset(frame.first, 4 * place.x, y));
    UNROLL
    for (int i = 0; i < SPAN - 1; ++i) {
      if (i < count) words[i] = each[i];
    }
  }
}
