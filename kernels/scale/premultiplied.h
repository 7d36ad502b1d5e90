// Pixels of four bytes that hold their alpha are premultiplied as they are summed, and divided before they
// are stored. Opaque ones come out as they would without that, so each step may skip it for them.
#pragma once

#include "arguments/scale.h"
#include "common/lanes_real.h"
#include "scale/lanes_quads.h"

FUNCTION int alpha_channel(int alpha_bits) { return alpha_bits == 255 ? 0 : 3; }

/// With 8 bits after the point. Alpha itself stays.
FUNCTION Lanes times_alpha(ByteLanes pixels, int alpha_bits) {
  const Lanes samples = split_bytes(pixels);
  const Lanes alphas = alpha_channel(alpha_bits) == 0 ? firsts_of_fours(samples) : lasts_of_fours(samples);
  return (split_bytes(~masked_bytes(~pixels, ~alpha_bits)) * (alphas * 257) + 255) >> 8;
}

/// As add_byte_pairs, for what times_alpha gives. It does not matter which rows are paired.
FUNCTION Lanes add_premultiplied(Lanes sum, Lanes upper, Lanes lower, int weights) {
  return sum + (upper * (int)(short)weights >> 8) + (lower * (weights >> 16) >> 8);
}

/// The largest sum of opaque alpha that `divided` takes.
enum { FULL_COVER = 255 << 21 };

/// One channel's samples of up to `largest`, from its sums and alpha's on the scale of FULL_COVER.
FUNCTION Quad divided(Quad sums, Quad alphas, int channel, int largest, AlphaInPixel alpha) {
  const Lanes cover = lanes_of_quad(alphas);
  const Lanes whole = channel == alpha_channel(alpha.bits) ? (Lanes)FULL_COVER : max(cover, (Lanes)1);
  const Lanes samples = quotient(min(max(lanes_of_quad(sums), (Lanes)0), whole), largest, whole);
  return first_quad(
      pick(cover < FULL_COVER / 510, (alpha.black >> 8 * channel & 255) * (largest / 255), samples));
}
