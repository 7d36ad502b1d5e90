// Running totals along a row in local memory, whose differences are the sums of windows of any width.
#pragma once

#include "common/lanes.h"

/// Where a row of `pitch` ints in local memory keeps cell `index`. Neighbouring spans then use different
/// banks.
FUNCTION int spread(int index, const int pitch) {
  return IS_CPU_SHAPE ? index : (index & 3) * (pitch / 4) + (index >> 2);
}

/// The cells of such a row from `offset` past `first`, which is a multiple of SPAN.
FUNCTION Lanes load_spread(LOCAL const int* cells, const int pitch, int first, int offset) {
  if (IS_CPU_SHAPE) return load_local_words(cells + first + offset);
  int each[SPAN];
  UNROLL
  for (int i = 0; i < SPAN; ++i) each[i] = cells[(first >> 2) + spread(offset + i, pitch)];
  return to_lanes(each);
}

FUNCTION void store_spread(LOCAL int* cells, const int pitch, int first, Lanes values) {
  if (IS_CPU_SHAPE) {
    store_local_words(cells + first, values);
    return;
  }
  int each[SPAN];
  from_lanes(values, each);
  UNROLL
  for (int i = 0; i < SPAN; ++i) cells[(first >> 2) + spread(i, pitch)] = each[i];
}

/// For the span after this one: each lane gets the last lane of its channel. `channels` is a constant.
FUNCTION Lanes passed_on(Lanes totals, const int channels) {
  int each[SPAN], passed[SPAN];
  from_lanes(totals, each);
  UNROLL
  for (int i = 0; i < SPAN; ++i) passed[i] = each[SPAN - channels + i % channels];
  return to_lanes(passed);
}

FUNCTION Lanes moved_up(Lanes values, const int distance) {
  int each[SPAN], moved[SPAN];
  from_lanes(values, each);
  UNROLL
  for (int i = 0; i < SPAN; ++i) moved[i] = i < distance ? 0 : each[max(i - distance, 0)];
  return to_lanes(moved);
}

/// Adds each channel's running total to `*carry`, and leaves there what the next span starts from.
FUNCTION Lanes run_through_as(Lanes values, Lanes* carry, const int channels) {
  UNROLL
  for (int step = 0; step < 4; ++step) {
    if (channels << step < SPAN) values += moved_up(values, channels << step);
  }
  values += *carry;
  *carry = passed_on(values, channels);
  return values;
}

FUNCTION Lanes run_through(Lanes values, Lanes* carry, int channels) {
  return channels == 1   ? run_through_as(values, carry, 1)
         : channels == 2 ? run_through_as(values, carry, 2)
         : channels == 3 ? run_through_as(values, carry, 3)
                         : run_through_as(values, carry, 4);
}
