// A CPU converts the pixels around those that it shades beforehand, a span at a time.
#pragma once

#include "kernel/pictures.h"

/// A strip is so many columns of two rows, and has a margin of NEARBY_REACH all round.
enum { STRIP_COLUMNS = 128, NEARBY_REACH = 1 };
/// Its rows start NEARBY_LEAD colours early, on a cache line.
enum {
  NEARBY_LEAD = 4,
  NEARBY_COLUMNS = STRIP_COLUMNS + 2 * NEARBY_LEAD,
  NEARBY_ROWS = 2 + 2 * NEARBY_REACH
};

/// The pixel that is being shaded, among the converted ones.
typedef struct {
  const user_float4* own;
  int x;
  int y;
} Nearby;

#ifdef CPU_SHAPE

/// As pixel_of, to the bit.
FUNCTION void convert_span_to_colors(user_float4* colors, Picture picture, FrameLayout layout, int x, int y) {
  const DeepPlace place = {x, y};
  const DeepSpan span = load_deep(picture.data, layout, place);
  const RealMatrix matrix = picture.to_rgb;
  Reals parts[3];
  FOR_EACH_PART(c, 3) parts[c] = to_reals(span.part[c]) - matrix.zero[c];
  Lanes bits[4];
  FOR_EACH_PART(c, 3) {
    Reals color = parts[layout.model == MODEL_RGB ? c : 0] * matrix.weight[0];
    if (layout.model == MODEL_YUV)
      color = color + parts[1] * matrix.weight[3 * c + 1] + parts[2] * matrix.weight[3 * c + 2];
    color = color > 0.0f ? color : 0.0f;
    bits[c] = reals_to_bits(color < 1.0f ? color : 1.0f);
  }
  const Reals alpha = to_reals(span.part[3]) * (1.0f / largest_sample(layout.sample_type));
  bits[3] = reals_to_bits(has_part(layout, 3) ? (alpha < 1.0f ? alpha : 1.0f) : (Reals)1.0f);
  FOR_EACH_PART(i, 4)
  UNALIGNED(__private, int16, colors + 4 * i) =
      zipped(zipped(bits[0], bits[2], i / 2), zipped(bits[1], bits[3], i / 2), i % 2);
}

FUNCTION void convert_nearby(user_float4 (*rows)[NEARBY_COLUMNS], Picture picture, int left, int top) {
  const FrameLayout layout = with_traits(picture.layout, SOURCE_TRAITS);
  const int columns = min(layout.width - left, (int)STRIP_COLUMNS), whole = columns / SPAN * SPAN;
  KEEP_LOOP for (int r = 0; r < NEARBY_ROWS; ++r) {
    const int y = clamped(top - NEARBY_REACH + r, layout.height);
    user_float4* row = rows[r] + NEARBY_LEAD;
    KEEP_LOOP for (int i = 0; i < whole; i += SPAN) {
      prefetch_byte(picture.data, part_offset(layout, 0, left + i + STRIP_COLUMNS, y));
      convert_span_to_colors(row + i, picture, layout, left + i, y);
    }
    KEEP_LOOP for (int i = -NEARBY_REACH; i < columns + NEARBY_REACH; i = i == -1 ? whole : i + 1) row[i] =
        pixel_of(picture, left + i, y);
  }
}

#endif

/// A compiler mostly knows which way this goes.
FUNCTION user_float4 pixel_near(Picture picture, Nearby nearby, int x, int y) {
  const uint column = (uint)x - nearby.x + NEARBY_REACH, row = (uint)y - nearby.y + NEARBY_REACH;
  if (IS_CPU_SHAPE && column <= 2 * NEARBY_REACH && row <= 2 * NEARBY_REACH)
    return nearby.own[(y - nearby.y) * NEARBY_COLUMNS + (x - nearby.x)];
  return pixel_of(picture, x, y);
}
