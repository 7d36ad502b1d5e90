// Weighted sums along a row of bytes, whose edge repeats. The row starts on a word, and has whole words.
//
//   const Surround surround = surround_of(x, width);
//   weigh_taps(load_taps(row, surround), weights)
//
// Lane i gets the sum of the bytes around column `x + i`. `weights` are TAPS constants from -128 to 127.
#pragma once

#include "common/lanes.h"

enum { TAP_RADIUS = 3, TAPS = 2 * TAP_RADIUS + 1 };

#ifdef CPU_SHAPE

typedef struct {
  int x;
  int width;
} Surround;

FUNCTION Surround surround_of(int x, int width) {
  const Surround surround = {x, width};
  return surround;
}

typedef struct {
  ByteLanes at[TAPS];
} Taps;

FUNCTION Taps load_taps(GLOBAL const uchar* row, Surround surround) {
  const int first = surround.x - TAP_RADIUS;
  Taps taps;
  if (first >= 0 && first + SPAN + TAPS <= surround.width) {
    prefetch_byte(row, first + 128);  // Callers walk down, which a CPU does not foresee.
    UNROLL
    for (int i = 0; i < TAPS; ++i) taps.at[i] = load_byte_lanes(row + first + i);
    return taps;
  }
  uchar bytes[SPAN + TAPS];
  KEEP_LOOP for (int i = 0; i < SPAN + TAPS; ++i) bytes[i] = row[clamp(first + i, 0, surround.width - 1)];
  UNROLL
  for (int i = 0; i < TAPS; ++i) taps.at[i] = UNALIGNED(__private const, uchar16, bytes + i);
  return taps;
}

/// The sums fit in 16 signed bits.
FUNCTION Lanes weigh_taps(Taps taps, const int* weights) {
  Shorts sums = 0;
  UNROLL
  for (int i = 0; i < TAPS; ++i) sums += convert_short16(taps.at[i]) * (short)weights[i];
  return from_shorts(sums);
}

#else

/// The word before the span, its own, and the one after: where each is, and its bytes' places in that.
typedef struct {
  int at[3];
  uint selector[3];
} Surround;

/// `x` is a multiple of SPAN.
FUNCTION Surround surround_of(int x, int width) {
  Surround surround;
  UNROLL
  for (int w = 0; w < 3; ++w) {
    const int first = x + 4 * (w - 1);
    surround.at[w] = clamp(first, 0, (width - 1) & ~3);
    surround.selector[w] = 0;
    UNROLL
    for (int b = 0; b < 4; ++b) surround.selector[w] |= (clamp(first + b, 0, width - 1) & 3) << 4 * b;
  }
  return surround;
}

typedef struct {
  uint word[3];
} Taps;

FUNCTION Taps load_taps(GLOBAL const uchar* row, Surround surround) {
  Taps taps;
  UNROLL
  for (int w = 0; w < 3; ++w)
    taps.word[w] = pick_bytes(load_byte_lanes(row + surround.at[w]), 0, surround.selector[w]);
  return taps;
}

FUNCTION int add_signed_products(int sum, uint bytes, uint weights) {
#if HAS_DOT_PRODUCTS
  asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(bytes), "r"(weights));
#else
  UNROLL
  for (int shift = 0; shift < 32; shift += 8)
    sum += (int)(bytes >> shift & 255) * ((int)(weights << (24 - shift)) >> 24);
#endif
  return sum;
}

FUNCTION Lanes weigh_taps(Taps taps, const int* weights) {
  int sums[SPAN];
  UNROLL
  for (int lane = 0; lane < SPAN; ++lane) {
    sums[lane] = 0;
    UNROLL
    for (int w = 0; w < 3; ++w) {
      uint packed = 0;
      UNROLL
      for (int b = 0; b < 4; ++b) {
        const int tap = 4 * (w - 1) + b - lane + TAP_RADIUS;
        if (tap >= 0 && tap < TAPS) packed |= (uint)(weights[clamp(tap, 0, TAPS - 1)] & 255) << 8 * b;
      }
      if (packed != 0) sums[lane] = add_signed_products(sums[lane], taps.word[w], packed);
    }
  }
  return to_lanes(sums);
}

#endif
