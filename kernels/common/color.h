// Arithmetic on pixels. A pixel is one int: R, G, B, A or Y, U, V, A from the lowest byte up. A level is a
// pixel whose lowest byte is a full-range gray level, and whose middle bytes are 0.
#pragma once

#include "arguments/frame.h"
#include "common/lanes.h"

#define OPAQUE ((int)0xff000000)

FUNCTION Lanes alpha_of(Lanes pixels) { return pixels & OPAQUE; }

FUNCTION Lanes to_full_range(Lanes samples) { return bounded((samples * 76309 - 1188176) >> 16, 0, 255); }
FUNCTION Lanes to_limited_range(Lanes levels) { return (levels * 56284 + 1081344) >> 16; }

/// `chroma` has the same middle bytes as `pixels`. Where its lanes repeat, the compiler shares their terms.
FUNCTION Lanes apply_matrix(ColorMatrix matrix, Lanes pixels, Lanes chroma) {
  Lanes sums[3];
  UNROLL
  for (int i = 0; i < 3; ++i) {
    const Lanes shared = byte_of(chroma, 1) * matrix.row[i].second +
                         (byte_of(chroma, 2) * matrix.row[i].third + matrix.row[i].bias);
    sums[i] = high_halves(byte_of(pixels, 0) * matrix.row[i].first + shared);
  }
  return pack_saturated(sums[0], sums[1], sums[2], pixels);
}

FUNCTION Lanes weigh(Weighing weighing, Lanes rgb) {
  return add_weighted_bytes(weighing.bias, rgb, weighing.red, weighing.green, weighing.blue) >> 15;
}

/// `ink` over `pixels` with an opacity of 0..255, rounded to nearest. The pixels keep their alpha.
FUNCTION Lanes blend(Lanes pixels, Lanes ink, Lanes opacity) {
  Lanes blended = alpha_of(pixels);
  UNROLL
  for (int i = 0; i < 3; ++i) {
    const Lanes sum = byte_of(pixels, i) * (255 - opacity) + byte_of(ink, i) * opacity + 128;
    blended |= (sum + (sum >> 8)) >> 8 << 8 * i;
  }
  return blended;
}
