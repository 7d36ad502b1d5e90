// Weighting colours by alpha. Sums of opaque pixels give what they would give unweighted.
#pragma once

#include "arguments/alpha.h"
#include "common/lanes_real.h"
#include "common/samples.h"

/// Below 2^16: the whole product of 8-bit samples, and that of deep ones over the largest sample.
FUNCTION Lanes premultiplied(Lanes color, Lanes alpha, int sample_type) {
  const int bits = bits_of(sample_type);
  if (bits == 8) return color * alpha;
  const int largest = largest_sample(sample_type);
  const Lanes product = color * alpha + (1 << (bits - 1));
  return (product + (product >> bits & largest)) >> bits & largest;
}

/// The colour, from unsigned sums of premultiplied colour and of alpha whose weights add up to `total`. The
/// first is at most the largest colour's.
FUNCTION Lanes unweighted(Lanes colors, Lanes alphas, int total, int sample_type) {
  int scale = 1;
  if (is_deep(sample_type)) {
    colors = quotient(colors, 1, total);
    alphas = quotient(alphas, 1, total);
    scale = largest_sample(sample_type);
  }
  return quotient(colors, scale, max(alphas, (Lanes)1));
}

/// The mean alpha of a sample's pixels, rounded up. The sample is inside the frame.
FUNCTION int alpha_under(GLOBAL const uchar* data, Alphas alphas, int sample_type, int x, int y) {
  const int shift = alphas.shift;
  int sum = 0;
  KEEP_LOOP for (int i = 0; i < 1 << shift; ++i) {
    const int column = min((x << (shift > 0)) + (i & 1), alphas.width - 1),
              row = min((y << (shift >> 1)) + (i >> 1), alphas.height - 1);
    sum += load_plain(data + (alphas.offset + row * alphas.stride + column * alphas.step), sample_type);
  }
  return (sum + (1 << shift) - 1) >> shift;
}
