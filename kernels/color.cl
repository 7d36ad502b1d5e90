// Balances planes of YUV, and grades colours by a look-up table: a curve for each channel, then a cube.
#include "arguments/grading.h"
#include "common/grid.h"
#include "common/unit_rgb.h"

/// Each byte is weighed with its partner's byte, by `even` or `odd` as its place in the word says.
FUNCTION Lanes balanced(Lanes own, Lanes partners, MatrixRow even, MatrixRow odd) {
  Lanes made[4];
  FOR_EACH_PART(b, 4) {
    const MatrixRow row = b & 1 ? odd : even;
    made[b] = (byte_of(own, b) * row.first + byte_of(partners, b) * row.second + row.bias) >> 16;
  }
  return pack_saturated(made[0], made[1], made[2], bounded(made[3], 0, 255) << 24);
}

/// Gives the bytes that `convert` would, in whole words. The chroma's rows come after the luma's.
KERNEL balance_planes(GLOBAL const uchar* source, GLOBAL uchar* target, Balancing how) {
  const bool is_luma = thread_y() < how.to[0].height;
  const int y = is_luma ? thread_y() : thread_y() - how.to[0].height;
  const int width = is_luma ? how.to[0].width : y < how.to[1].height ? how.to[1].width : 0;
  FOR_EACH_ACROSS (x, SPAN, width) {
    if (is_luma) {
      const Lanes luma = load_elements(source, how.from[0], x, y, 0, width);
      store_elements(target, how.to[0], x, y, 0, width, balanced(luma, 0, how.row[0], how.row[0]));
      continue;
    }
    const Lanes first = load_elements(source, how.from[1], x, y, 0, width);
    if (how.planes == 2) {
      const Lanes partners = (first & 0x00ff00ff) << 8 | (first >> 8 & 0x00ff00ff);
      store_elements(target, how.to[1], x, y, 0, width, balanced(first, partners, how.row[1], how.row[2]));
      continue;
    }
    const Lanes second = load_elements(source, how.from[2], x, y, 0, width);
    store_elements(target, how.to[1], x, y, 0, width, balanced(first, second, how.row[1], how.row[1]));
    store_elements(target, how.to[2], x, y, 0, width, balanced(second, first, how.row[2], how.row[2]));
  }
}

FUNCTION Reals through_curve(Reals value, Lut lut, GLOBAL const int* table, const int c) {
  const Reals free_place = fused(value, (Reals)lut.curves.scale[c], (Reals)lut.curves.offset[c]);
  const Reals place = fmin(fmax(free_place, (Reals)0.0f), (Reals)(lut.curves.points - 1.0f));
  const Lanes point = truncated(place);
  Reals start, rise;
  look_up_pairs(table, point + (lut.first_curve + c * lut.curves.points), &start, &rise);
  return fused(rise, plus(place, to_reals(-point)), start);
}

FUNCTION void add_point(Lanes* sums, GLOBAL const int* table, Lanes point, Lanes weight) {
  Reals red_and_green, blue;
  look_up_pairs(table, point, &red_and_green, &blue);
  sums[0] += (reals_to_bits(red_and_green) & 0xffff) * weight;
  sums[1] += (reals_to_bits(red_and_green) >> 16 & 0xffff) * weight;
  sums[2] += reals_to_bits(blue) * weight;
}

/// Tetrahedral: the way from a cell's first corner to its last takes the axis with the largest fraction
/// first.
FUNCTION Rgb through_cube(Rgb color, Lut lut, GLOBAL const int* table) {
  const int side = lut.cube.points, face = side * side;
  Lanes fraction[3], first = 0;
  FOR_EACH_PART(c, 3) {
    const Reals sum = fused(color.part[c], (Reals)lut.cube.scale[c], (Reals)(TWO_TO_23 + lut.cube.offset[c]));
    const Lanes place =
        bounded(reals_to_bits(sum), TWO_TO_23_BITS, TWO_TO_23_BITS + ((side - 1) << CUBE_BITS));
    fraction[c] = place & ((1 << CUBE_BITS) - 1);
    first += (place >> CUBE_BITS & 255) * (c == 0 ? 1 : c == 1 ? side : face);
  }
  const Lanes most = max(max(fraction[0], fraction[1]), fraction[2]),
              least = min(min(fraction[0], fraction[1]), fraction[2]);
  const Lanes middle = fraction[0] + fraction[1] + fraction[2] - most - least,
              last = first + (1 + side + face);
  Lanes sums[3] = {0, 0, 0};
  add_point(sums, table, first, (1 << CUBE_BITS) - most);
  add_point(sums, table, first + pick(fraction[0] == most, 1, pick(fraction[1] == most, side, face)),
            most - middle);
  add_point(sums, table, last - pick(fraction[2] == least, face, pick(fraction[1] == least, side, 1)),
            middle - least);
  add_point(sums, table, last, least);
  FOR_EACH_PART(c, 3) color.part[c] = fused(to_reals(sums[c]), (Reals)lut.step, (Reals)lut.least);
  return color;
}

FUNCTION Rgb graded(Rgb given, Grading how, GLOBAL const int* table) {
  if (!how.is_diagonal) {
    FOR_EACH_PART(c, 3) given.part[c] = saturated_lanes(plus(given.part[c], (Reals)how.lift[c]));
  }
  Rgb color = given;
  if (how.lut.curves.points > 0) {
    FOR_EACH_PART(c, 3) color.part[c] = through_curve(color.part[c], how.lut, table, c);
  }
  if (how.lut.cube.points > 0) color = through_cube(color, how.lut, table);
  FOR_EACH_PART(c, 3) color.part[c] = saturated_lanes(color.part[c]);
  if (how.strength == 1) return color;
  FOR_EACH_PART(c, 3)
  color.part[c] = fused(color.part[c], (Reals)how.strength, times(given.part[c], (Reals)(1 - how.strength)));
  return color;
}

FUNCTION void grade_spans(GLOBAL const uchar* source, FrameLayout from, GLOBAL uchar* target, FrameLayout to,
                          Grading how, GLOBAL const int* table, int left, int top) {
  FOR_EACH_DEEP_SPAN_FROM(place, to, left, top) {
    const DeepSpan span = load_deep(source, from, place);
    const Rgb color = graded(to_unit_rgb(span, how.to_rgb, how.is_diagonal), how, table);
    store_deep(target, to, &place, from_unit_rgb(color, span.part[3], how.from_rgb, how.alpha_gain, to));
  }
}

KERNEL grade(GLOBAL const uchar* source, FrameLayout from, GLOBAL uchar* target, FrameLayout to, Grading how,
             GLOBAL const int* table) {
  const int left = first_across(SPAN), top = 2 * thread_y();
  if (has_traits(from, RGBA_TRAITS) && has_traits(to, RGBA_TRAITS)) {
    grade_spans(source, known_as(from, RGBA_TRAITS), target, known_as(to, RGBA_TRAITS), how, table, left,
                top);
  } else if (has_traits(from, RGBX_TRAITS) && has_traits(to, RGBX_TRAITS)) {
    grade_spans(source, known_as(from, RGBX_TRAITS), target, known_as(to, RGBX_TRAITS), how, table, left,
                top);
  } else if (has_traits(from, NV12_TRAITS) && has_traits(to, NV12_TRAITS)) {
    grade_spans(source, known_as(from, NV12_TRAITS), target, known_as(to, NV12_TRAITS), how, table, left,
                top);
  } else {
    grade_spans(source, from, target, to, how, table, left, top);
  }
}
