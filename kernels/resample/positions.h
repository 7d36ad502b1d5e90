// Where in the source each target sample lies. Affine maps are in integers. Others go on in floats, by
// products and sums alone, which every device rounds alike.
#pragma once

#include "arguments/resample.h"
#include "common/lanes_real.h"

/// In 1/256 of a sample. With one tap, rounding them down gives the nearest sample.
typedef struct {
  Lanes x;
  Lanes y;
  Lanes hidden;  ///< Negative beyond the horizon, and past the lens's rim.
} Positions;

FUNCTION Lanes project(Projection projection, Lanes x, Lanes y) {
  return projection.origin + x * projection.per_x + y * projection.per_y +
         ((x * projection.fine_per_x + y * projection.fine_per_y) >> FINE_BITS);
}

/// By Newton's method, from a guess that is within 5%.
FUNCTION Reals repeatable_inverse(Lanes whole) {
  const Reals negative = to_reals(-whole);
  Reals inverse = bits_to_reals(0x7ef311c7 - (reals_to_bits(negative) & 0x7fffffff));
  UNROLL
  for (int i = 0; i < 3; ++i) inverse = times(inverse, plus(times(negative, inverse), (Reals)2.0f));
  return inverse;
}

/// `a * b + c`. Unless it must be repeatable, it may be fused.
FUNCTION Reals times_plus(Reals a, Reals b, Reals c, const bool is_repeatable) {
  return is_repeatable ? plus(times(a, b), c) : multiply_add_lanes(a, b, c);
}

FUNCTION Lanes to_position(Reals place) { return truncated(fmin(fmax(place, (Reals)-1e9f), (Reals)1e9f)); }

/// Divides a point by its depth. The result is negative beyond the horizon.
FUNCTION Lanes divide(Reals* x, Reals* y, Lanes depth, const bool is_repeatable) {
  const Lanes divisor = max(depth, (Lanes)1);
  const Reals inverse = is_repeatable ? repeatable_inverse(divisor) : rough_inverse(to_reals(divisor));
  *x = times(*x, inverse);
  *y = times(*y, inverse);
  return depth - 1;
}

/// Takes a distorted point, which was at the squared radius `square`, on to the sensor.
FUNCTION Lanes reach_sensor(Reals* x, Reals* y, Reals square, Sensor sensor, const bool is_repeatable) {
  *x = plus(*x, times(square, plus(times(square, (Reals)sensor.s2), (Reals)sensor.s1)));
  *y = plus(*y, times(square, plus(times(square, (Reals)sensor.s4), (Reals)sensor.s3)));
  const Reals farther = plus(times(*x, (Reals)sensor.depth_per_x), times(*y, (Reals)sensor.depth_per_y));
  *y = plus(*y, times(*x, (Reals)sensor.y_per_x));
  return divide(x, y, SENSOR_DEPTH + to_position(farther), is_repeatable);
}

/// Distorts a point of the lens's plane. The result is negative past the rim.
FUNCTION Lanes pass_lens(Reals* x, Reals* y, Warping warping, GLOBAL const int* factors,
                         const bool is_repeatable) {
  const Reals u = times(*x, (Reals)warping.to_lens_x), v = times(*y, (Reals)warping.to_lens_y);
  const Lanes last = reals_to_bits((Reals)warping.last_square),
              bits = reals_to_bits(times_plus(u, u, times(v, v), is_repeatable));
  const Reals square = bits_to_reals(min(bits, last));

  const Lanes place = reals_to_bits(plus(square, (Reals)1.0f)) - 0x3f800000;
  Reals below, slope;
  look_up_pairs(factors, place >> LENS_STEP_BITS, &below, &slope);
  const Reals radial = times_plus(to_reals(place & ((1 << LENS_STEP_BITS) - 1)), slope, below, is_repeatable);

  const Reals factor =
      times_plus(u, (Reals)(2 * warping.p2), times_plus(v, (Reals)(2 * warping.p1), radial, is_repeatable),
                 is_repeatable);
  *x = times_plus(u, factor, times(square, (Reals)warping.p2), is_repeatable);
  *y = times_plus(v, factor, times(square, (Reals)warping.p1), is_repeatable);
  if ((warping.kind & WARP_SENSOR) == 0) return last - bits;
  return (last - bits) | reach_sensor(x, y, square, warping.sensor, is_repeatable);
}

/// Of target samples. Only a lens reads `factors`.
FUNCTION Positions positions_of(Resampling how, GLOBAL const int* factors, Lanes column, Lanes row,
                                const int taps, const bool is_repeatable) {
  const Warping warping = how.warping;
  Positions at = {project(how.source_x, column, row), project(how.source_y, column, row), (Lanes)0};
  if (warping.kind == WARP_NONE) {
    const int rounding = taps == 1 ? 1 << (POSITION_BITS - 1) : 8;
    at.x = (at.x + rounding) >> (POSITION_BITS - 8);
    at.y = (at.y + rounding) >> (POSITION_BITS - 8);
    return at;
  }
  Reals x = to_reals(at.x), y = to_reals(at.y);
  if (warping.kind & WARP_PERSPECTIVE)
    at.hidden = divide(&x, &y, project(warping.depth, column, row), is_repeatable);
  if (warping.kind & WARP_LENS) at.hidden |= pass_lens(&x, &y, warping, factors, is_repeatable);
  at.x = to_position(times_plus(x, (Reals)warping.scale_x, (Reals)warping.offset_x, is_repeatable));
  at.y = to_position(times_plus(y, (Reals)warping.scale_y, (Reals)warping.offset_y, is_repeatable));
  return at;
}

/// Elements, with the fill in place of the hidden ones.
FUNCTION Lanes or_fill(Lanes elements, Positions at, Resampling how) {
  return pick(at.hidden < 0, how.fill, elements);
}
