// Reads elements through an image. Lanes run down a column, so that neighbouring threads use neighbouring
// texels.
#pragma once

#include "resample/images.h"
#include "resample/weighted.h"

/// The float 2^23, added to a small positive value, leaves it rounded in the low bits.
#define ROUNDER 8388608.0f

FUNCTION int join_channels(const float* rounded, const int sample_type) {
  if (sample_type != SAMPLE_8) return as_int(rounded[0]) & 0xffff;
  return pick_bytes(pick_bytes(as_int(rounded[0]), as_int(rounded[1]), 0x40),
                    pick_bytes(as_int(rounded[2]), as_int(rounded[3]), 0x40), 0x5410);
}

FUNCTION float4 mixed(float4 a, float4 b, float share) {
  a.x = multiply_add(b.x - a.x, share, a.x);
  a.y = multiply_add(b.y - a.y, share, a.y);
  a.z = multiply_add(b.z - a.z, share, a.z);
  a.w = multiply_add(b.w - a.w, share, a.w);
  return a;
}

/// Past the centres of the last column or row, the first ones come in again.
FUNCTION float4 across_seams(float4 texel, IMAGE image, SampleGrid grid, float u, float v) {
  const float right = u + 0.5f - grid.width, below = v + 0.5f - grid.height;
  if (right > 0) texel = mixed(texel, read_linear(image, 0, v), right);
  if (below <= 0) return texel;
  return mixed(texel, mixed(read_linear(image, u, 0), read_linear(image, 0, 0), saturated(right)), below);
}

/// The sampler's elements at positions in 1/256 of a sample. They fade to `fill` over the last sample's width
/// before `reach` outside the image; with a reach of 1/2 that is what bilinear taps on a filled border give.
FUNCTION Lanes read_fading(IMAGE image, SampleGrid grid, Lanes x, Lanes y, float reach, int fill,
                           const int sample_type, const bool wraps) {
  int columns[SPAN], rows[SPAN], elements[SPAN];
  from_lanes(x + 128, columns);
  from_lanes(y + 128, rows);
  const float scale = sample_type == SAMPLE_8 ? 255 : 65535, half_width = 0.5f * grid.width,
              half_height = 0.5f * grid.height;
  float4 texels[SPAN];  // They are all read first, so that the reads overlap.
  UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) texels[i] =
      read_linear(image, columns[i] * (1 / 256.0f), rows[i] * (1 / 256.0f));
  UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) {
    const float u = columns[i] * (1 / 256.0f), v = rows[i] * (1 / 256.0f);
    const float4 texel = wraps ? across_seams(texels[i], image, grid, u, v) : texels[i];
    const float cover = saturated(half_width + reach - fabs(u - half_width)) *
                        saturated(half_height + reach - fabs(v - half_height));
    float channels[4] = {texel.x, texel.y, texel.z, texel.w};
    UNROLL
    for (int c = 0; c < 4; ++c) {
      const float outside = sample_type == SAMPLE_8 ? fill >> 8 * c & 255 : fill;
      channels[c] = multiply_add(multiply_add(channels[c], scale, -outside), cover, outside + ROUNDER);
    }
    elements[i] = join_channels(channels, sample_type);
  }
  return to_lanes(elements);
}
