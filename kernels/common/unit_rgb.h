// Pixels as red, green and blue from 0 to 1, in floats that have the same bits on every device.
#pragma once

#include "common/deep.h"
#include "common/lanes_real.h"

typedef struct {
  Reals part[3];
} Rgb;

/// A whole number below 2^23, added to the float 2^23, is the sum's low bits.
enum { TWO_TO_23_BITS = 0x4b000000 };
#define TWO_TO_23 8388608.0f

FUNCTION Reals less(Lanes whole, float zero) {
  return plus(bits_to_reals(whole | TWO_TO_23_BITS), (Reals)(-TWO_TO_23 - zero));
}

/// `value * gain + zero`, rounded to nearest.
FUNCTION Lanes whole_sum(Reals value, float gain, float zero) {
  return reals_to_bits(fused(value, (Reals)gain, (Reals)(TWO_TO_23 + zero))) - TWO_TO_23_BITS;
}

/// The last two come first, since pixels that share chroma then share their sum.
FUNCTION Reals weighed(Rgb color, float a, float b, float c) {
  return fused(color.part[0], (Reals)a, fused(color.part[1], (Reals)b, times(color.part[2], (Reals)c)));
}

#define WEIGHED_BY_ROW(color, weights, r) \
  weighed(color, (weights)[3 * (r)], (weights)[3 * (r) + 1], (weights)[3 * (r) + 2])

/// Not clamped.
FUNCTION Rgb to_unit_rgb(DeepSpan span, RealMatrix matrix, bool is_diagonal) {
  Rgb parts, color;
  FOR_EACH_PART(c, 3) parts.part[c] = less(span.part[c], matrix.zero[c]);
  if (is_diagonal) {
    FOR_EACH_PART(c, 3) color.part[c] = times(parts.part[c], (Reals)matrix.weight[0]);
  } else {
    FOR_EACH_PART(c, 3) color.part[c] = WEIGHED_BY_ROW(parts, matrix.weight, c);
  }
  return color;
}

/// From colours that are within 0 to 1 but for a rounding, and the source's alpha.
FUNCTION DeepSpan from_unit_rgb(Rgb color, Lanes alpha, RealMatrix matrix, float alpha_gain, FrameLayout to) {
  DeepSpan span;
  if (to.model == MODEL_RGB) {
    FOR_EACH_PART(c, 3)
    span.part[c] = whole_sum(color.part[c], matrix.weight[0], matrix.zero[c]);
  } else {
    FOR_EACH_PART(c, 3) span.part[c] = whole_sum(WEIGHED_BY_ROW(color, matrix.weight, c), 1, matrix.zero[c]);
    // The purest blue and red have a full-range chroma that is half a step too high.
    FOR_EACH_PART(c, 2) span.part[1 + c] = min(span.part[1 + c], (Lanes)largest_sample(to.sample_type));
  }
  span.part[3] = alpha;
  if (to.alpha_kind == ALPHA_STORED && alpha_gain != 1)
    span.part[3] = whole_sum(less(alpha, 0), alpha_gain, 0);
  return span;
}
