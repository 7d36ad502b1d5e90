// Lanes: SPAN neighbouring ints that one thread works on at once. Arithmetic, shifts and comparisons act on
// each lane; a comparison gives a Mask. A CPU has 16 lanes in a vector register. A GPU has 4, which makes
// a warp's accesses contiguous for pixels of 1 to 4 bytes.
// Shorts are lanes whose values fit in 16 signed bits, which a CPU works on twice as fast. In local memory
// each is a ShortCell.
// ByteLanes holds one byte of each lane, packed as in memory.
//
// Loads and stores take a byte address that is a multiple of the element's size. Those of bytes, shorts and
// triples also want the first lane's column to be a multiple of 4 and the row to start on a word.
#pragma once

#include "common/portable.h"

#ifdef CPU_SHAPE
#include "common/lanes_cpu.h"
#else
#include "common/lanes_gpu.h"
#endif

FUNCTION Lanes byte_of(Lanes words, int index) { return words >> 8 * index & 255; }
FUNCTION Lanes absolute(Lanes values) { return max(values, -values); }
/// Oclgrind 21.10 miscomputes OpenCL's own `clamp` of a vector between scalars.
FUNCTION Lanes bounded(Lanes values, int low, int high) { return min(max(values, (Lanes)low), (Lanes)high); }

FUNCTION int greatest_lane(Lanes values) {
  int each[SPAN];
  from_lanes(values, each);
  UNROLL
  for (int i = 1; i < SPAN; ++i) each[0] = max(each[0], each[i]);
  return each[0];
}

/// `byte_of(words, index) * scale`, for a scale below 256.
FUNCTION Lanes scaled_byte_of(Lanes words, int index, int scale) {
#if HAS_DOT_PRODUCTS  // One instruction, on the multipliers, which have less to do than the logic units.
  const uint weights = (uint)scale << 8 * index;
  return four(add_products(0, words.x, weights), add_products(0, words.y, weights),
              add_products(0, words.z, weights), add_products(0, words.w, weights));
#else
  return byte_of(words, index) * scale;
#endif
}

FUNCTION void count_one_in_group(LOCAL uint* counters, int offset) {
  add_in_group((LOCAL uint*)((LOCAL uchar*)counters + offset), 1);
}

/// For each lane, adds 1 to the group's counter that is so many bytes into `counters`.
FUNCTION void count_in_group(LOCAL uint* counters, Lanes offsets) {
#ifdef CPU_SHAPE  // Through memory: Zen 4 stalls on each counter whose address comes from a vector register.
  int each[SPAN];
  from_lanes(offsets, each);
  UNROLL
  for (int i = 0; i < SPAN; ++i) count_one_in_group(counters, ((volatile int*)each)[i]);
#else  // NVIDIA's OpenCL compiler would keep an array in memory between the atomics.
  count_one_in_group(counters, offsets.x);
  count_one_in_group(counters, offsets.y);
  count_one_in_group(counters, offsets.z);
  count_one_in_group(counters, offsets.w);
#endif
}

/// The table's entry for each lane.
FUNCTION Lanes looked_up(GLOBAL const int* table, Lanes indices) {
  int each[SPAN];
  from_lanes(indices, each);
  UNROLL
  for (int i = 0; i < SPAN; ++i) each[i] = ((ONE_BY_ONE GLOBAL const int*)table)[each[i]];
  return to_lanes(each);
}
