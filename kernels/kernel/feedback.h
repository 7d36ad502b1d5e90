// What a user's function returned, kept for the next frame: four parts of 16 bits, from 0 to 1, in two words.
#pragma once

#include "kernel/pictures.h"

typedef struct {
  GLOBAL const uint2* last;  ///< Only if `exists`.
  GLOBAL uint2* next;
  int pitch;
  bool exists;
} Feedback;

FUNCTION user_float4 feedback_of(Feedback feedback, Picture now, int x, int y) {
  if (!feedback.exists) return pixel_of(now, x, y);
  const uint2 words =
      feedback.last[clamped(y, now.layout.height) * feedback.pitch + clamped(x, now.layout.width)];
  const user_float4 parts =
      floats_less(words.x & 0xffff, words.x >> 16, words.y & 0xffff, words.y >> 16, known_rgba(0, 0, 0, 0));
  return parts * (1.0f / 65535);
}

/// Clamped, with NaN as 0.
FUNCTION uint two_halves(float low, float high) {
  return (as_int(saturated(low) * 65535 + WHOLE_FLOATS) & 0xffff) |
         (uint)as_int(saturated(high) * 65535 + WHOLE_FLOATS) << 16;
}

/// A whole span, which starts at pixel (x, y).
FUNCTION void keep_feedback(Feedback feedback, int x, int y, const ColorSpan* colors) {
  GLOBAL uint4* pairs = (GLOBAL uint4*)(feedback.next + y * feedback.pitch + x);
  UNROLL
  for (int i = 0; i < SPAN / 2; ++i) {
    const user_float4 left = colors->color[2 * i], right = colors->color[2 * i + 1];
    uint4 words;
    words.x = two_halves(left.x, left.y);
    words.y = two_halves(left.z, left.w);
    words.z = two_halves(right.x, right.y);
    words.w = two_halves(right.z, right.w);
    pairs[i] = words;
  }
}
