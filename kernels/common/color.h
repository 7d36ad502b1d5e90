// Arithmetic on pixels. A pixel is one int: R, G, B, A or Y, U, V, A from the lowest byte up. A level is a
// pixel whose lowest byte is a full-range gray level, and whose middle bytes are 0.
#pragma once

#include "arguments/frame.h"
#include "common/lanes.h"

#define OPAQUE ((int)0xff000000)

FUNCTION Lanes alpha_of(Lanes pixels) { return pixels & OPAQUE; }

FUNCTION Lanes to_full_range(Lanes samples) { return bounded((samples * 76309 - 1188176) >> 16, 0, 255); }
FUNCTION Lanes to_limited_range(Lanes levels) { return (levels * 56284 + 1081344) >> 16; }

FUNCTION Lanes matrix_row(ColorMatrix matrix, const int i, Lanes pixels) {
  const Lanes sum = byte_of(pixels, 0) * matrix.row[i][0] + byte_of(pixels, 1) * matrix.row[i][1] +
                    byte_of(pixels, 2) * matrix.row[i][2] + matrix.row[i][3];
  return bounded(sum >> 16, 0, 255);
}

FUNCTION Lanes apply_matrix(ColorMatrix matrix, Lanes pixels) {
  return matrix_row(matrix, 0, pixels) | matrix_row(matrix, 1, pixels) << 8 |
         matrix_row(matrix, 2, pixels) << 16 | alpha_of(pixels);
}

FUNCTION Lanes weigh(Weighing weighing, Lanes red, Lanes green, Lanes blue) {
  return (red * weighing.red + green * weighing.green + blue * weighing.blue + weighing.bias) >> 15;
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
