// Between a frame's samples and full-range RGBA from 0 to 1.
#pragma once

#include "arguments/shading.h"
#include "common/deep.h"
#include "common/lanes_real.h"
#include "kernel/dialect.h"

/// The floats from here to twice this are the whole numbers, and their low bits count them. Adding it
/// converts and rounds in one instruction, where a GPU's own conversion would set the pace.
#define WHOLE_FLOATS 8388608.0f
enum { WHOLE_FLOATS_BITS = 0x4b000000 };

/// `layout`, with what its format decides as constants.
FUNCTION FrameLayout with_traits(FrameLayout layout, int access, int sample_type, int model, int alpha_kind,
                                 int chroma_shift_x, int chroma_shift_y, uint load_selector,
                                 uint store_selector) {
  layout.access = access;
  layout.sample_type = sample_type;
  layout.model = model;
  layout.alpha_kind = alpha_kind;
  layout.chroma_shift_x = chroma_shift_x;
  layout.chroma_shift_y = chroma_shift_y;
  layout.load_selector = load_selector;
  layout.store_selector = store_selector;
  return layout;
}

/// The layout for rows that may not start on words, or a span that ends past them.
FUNCTION FrameLayout sample_by_sample(FrameLayout layout) {
  layout.access = ACCESS_ANY;
  return layout;
}

/// A frame in the source's format. Pixels of four bytes start on words.
typedef struct {
  GLOBAL const uchar* data;
  FrameLayout layout;
  RealMatrix to_rgb;
} Picture;

FUNCTION float weighed_row(RealMatrix matrix, const int row, float first, float second, float third) {
  return multiply_add(first, matrix.weight[3 * row],
                      multiply_add(second, matrix.weight[3 * row + 1], third * matrix.weight[3 * row + 2]));
}

/// The unsigned minimum holds even where a compiler takes a coordinate that has overflowed to be positive.
FUNCTION int clamped(int coordinate, int size) { return min((uint)max(coordinate, 0), (uint)(size - 1)); }

FUNCTION user_float4 pixel_of(Picture picture, int x, int y) {
  const FrameLayout layout = with_traits(picture.layout, SOURCE_TRAITS);
  x = clamped(x, layout.width);
  y = clamped(y, layout.height);
  float part[4];
  FOR_EACH_PART(c, 4) {
    int bits = WHOLE_FLOATS_BITS;
    if (has_part(layout, c) && layout.access == ACCESS_QUADS) {
      const uint word = *(GLOBAL const uint*)(picture.data + word_offset(layout.first, 4 * x, y));
      bits = pick_bytes(word, bits, 0x7440 | (layout.load_selector >> 4 * c & 3));
    } else if (has_part(layout, c)) {
      bits |= load_plain(picture.data + part_offset(layout, c, x, y), layout.sample_type);
    }
    part[c] = as_float(bits) - (c < 3 ? WHOLE_FLOATS + picture.to_rgb.zero[c % 3] : WHOLE_FLOATS);
  }
  float rgb[3];
  FOR_EACH_PART(c, 3) {
    rgb[c] = saturated(layout.model == MODEL_YUV
                           ? weighed_row(picture.to_rgb, c, part[0], part[1], part[2])
                           : part[layout.model == MODEL_RGB ? c : 0] * picture.to_rgb.weight[0]);
  }
  return user_rgba(rgb[0], rgb[1], rgb[2],
                   has_part(layout, 3) ? part[3] * (1.0f / largest_sample(layout.sample_type)) : 1);
}

/// The bits of SPAN colours: all the reds, then all the greens, blues and alphas.
typedef struct {
  int bits[4 * SPAN];
} ColorSpan;

FUNCTION void put_color(ColorSpan* span, int lane, user_float4 color) {
  span->bits[lane] = as_int(color.x);
  span->bits[SPAN + lane] = as_int(color.y);
  span->bits[2 * SPAN + lane] = as_int(color.z);
  span->bits[3 * SPAN + lane] = as_int(color.w);
}

/// Clamped, with NaN as 0, and rounded to the nearest values of the target's.
FUNCTION DeepSpan samples_of(const ColorSpan* colors, FrameLayout to, RealMatrix from_rgb) {
  const int largest = largest_sample(to.sample_type);
  Reals color[4];
  FOR_EACH_PART(c, 4) color[c] = saturated_lanes(bits_to_reals(to_lanes(colors->bits + c * SPAN)));
  DeepSpan span;
  FOR_EACH_PART(c, 4) {
    const int row = c % 3;
    Reals sum = (Reals)(c < 3 ? WHOLE_FLOATS + from_rgb.zero[row] : WHOLE_FLOATS);
    if (c == 3 || to.model == MODEL_RGB) {
      sum = multiply_add_lanes(color[c], (Reals)(c < 3 ? from_rgb.weight[0] : (float)largest), sum);
    } else {
      Reals weighed = (Reals)0.0f;
      FOR_EACH_PART(i, 3)
      weighed = multiply_add_lanes(color[i], (Reals)from_rgb.weight[3 * row + i], weighed);
      sum = plus(sum, weighed);
    }
    span.part[c] = reals_to_bits(sum) - WHOLE_FLOATS_BITS;
    // The purest blue and red have a full-range chroma that is half a step too high.
    if (to.model == MODEL_YUV && row > 0) span.part[c] = min(span.part[c], (Lanes)largest);
  }
  return span;
}
