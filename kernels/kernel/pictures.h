// Between a frame's samples and full-range RGBA from 0 to 1.
#pragma once

#include "arguments/shading.h"
#include "common/deep.h"
#include "common/lanes_real.h"
#include "kernel/dialect.h"

/// `layout`, with what its format decides as constants.
FUNCTION FrameLayout with_traits(FrameLayout layout, int access, int sample_type, int model, int alpha_kind,
                                 int chroma_shift_x, int chroma_shift_y, uint load_selector,
                                 uint store_selector, int luma_step, int chroma_step) {
  layout.first.step = layout.alpha.step = luma_step;
  layout.second.step = layout.third.step = chroma_step;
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

/// A frame in the source's format. Its samples, and pixels of four bytes, are aligned.
typedef struct {
  GLOBAL const uchar* data;
  FrameLayout layout;
  RealMatrix to_rgb;
} Picture;

/// What one component adds to red, green and blue.
FUNCTION user_float4 column_of(RealMatrix matrix, const int c) {
  return known_rgba(matrix.weight[c], matrix.weight[3 + c], matrix.weight[6 + c], 0);
}

FUNCTION int part_at(GLOBAL const uchar* data, FrameLayout layout, const int c, int x, int y) {
  if (!has_part(layout, c)) return 0;
  return load_aligned_plain(data + part_offset(layout, c, x, y), layout.sample_type);
}

/// The unsigned minimum holds even where a compiler takes a coordinate that has overflowed to be positive.
FUNCTION int clamped(int coordinate, int size) { return min((uint)max(coordinate, 0), (uint)(size - 1)); }

FUNCTION user_float4 pixel_of(Picture picture, int x, int y) {
  const FrameLayout layout = with_traits(picture.layout, SOURCE_TRAITS);
  x = clamped(x, layout.width);
  y = clamped(y, layout.height);
  const RealMatrix matrix = picture.to_rgb;
  GLOBAL const uchar* data = picture.data;
  const user_float4 zero = known_rgba(matrix.zero[0], matrix.zero[1], matrix.zero[2], 0);
  const user_float4 parts =
      layout.access == ACCESS_QUADS
          ? bytes_less(*(GLOBAL const uint*)(data + word_offset(layout.first, 4 * x, y)),
                       layout.load_selector, zero)
          : floats_less(part_at(data, layout, 0, x, y), part_at(data, layout, 1, x, y),
                        part_at(data, layout, 2, x, y), part_at(data, layout, 3, x, y), zero);
  const float level = matrix.weight[0], opacity = 1.0f / largest_sample(layout.sample_type);
  user_float4 color = layout.model == MODEL_RGB ? parts * known_rgba(level, level, level, opacity)
                                                : (user_float4)(parts.x * level);
  if (layout.model == MODEL_YUV)
    color = color + parts.y * column_of(matrix, 1) + parts.z * column_of(matrix, 2);
  if (!has_part(layout, 3) || layout.model != MODEL_RGB)
    color.w = has_part(layout, 3) ? parts.w * opacity : 1;
  return within_one(color);
}

/// The bits of SPAN colours, one after another.
typedef union {
  user_float4 color[SPAN];
  int bits[4 * SPAN];
} ColorSpan;

/// Clamped, with NaN as 0, and rounded to the nearest values of the target's.
FUNCTION DeepSpan samples_of(const ColorSpan* colors, FrameLayout to, RealMatrix from_rgb) {
  const int largest = largest_sample(to.sample_type);
  Reals color[4];
  Lanes quarter[4];
  FOR_EACH_PART(i, 4) quarter[i] = whole_lanes(colors->bits + i * SPAN);
  FOR_EACH_PART(c, 4) {
    const Lanes left = c % 2 ? odds_of(quarter[0], quarter[1]) : evens_of(quarter[0], quarter[1]);
    const Lanes right = c % 2 ? odds_of(quarter[2], quarter[3]) : evens_of(quarter[2], quarter[3]);
    color[c] = saturated_lanes(bits_to_reals(c / 2 ? odds_of(left, right) : evens_of(left, right)));
  }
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
