// Lanes as four registers. See lanes.h.
#pragma once

#define SPAN 4
#define WIDE_ACCESS_IS_FREE false
#define ONE_BY_ONE
typedef uint ByteLanes;

#ifdef __CUDACC__
#include "common/lanes_cuda.h"
#else
typedef int4 Lanes;
typedef int4 Mask;
FUNCTION Lanes four(int x, int y, int z, int w) { return (Lanes)(x, y, z, w); }
FUNCTION int4 to_int4(Lanes v) { return v; }
FUNCTION Lanes pick(Mask mask, Lanes yes, Lanes no) { return mask ? yes : no; }
#endif

typedef Lanes Shorts;
typedef int ShortCell;

FUNCTION Lanes lane_index() { return four(0, 1, 2, 3); }
FUNCTION Lanes to_lanes(const int* values) { return four(values[0], values[1], values[2], values[3]); }
FUNCTION void from_lanes(Lanes v, int* values) {
  values[0] = v.x;
  values[1] = v.y;
  values[2] = v.z;
  values[3] = v.w;
}

FUNCTION int first_lane(Lanes v) { return v.x; }
FUNCTION Lanes even_lanes(Lanes v) { return four(v.x, v.x, v.z, v.z); }
FUNCTION Lanes odd_lanes(Lanes v) { return four(v.y, v.y, v.w, v.w); }
/// Each four lanes all get their first, or their last.
FUNCTION Lanes firsts_of_fours(Lanes v) { return v.x; }
FUNCTION Lanes lasts_of_fours(Lanes v) { return v.w; }
FUNCTION Lanes reversed(Lanes v) { return four(v.w, v.z, v.y, v.x); }
/// Every other lane of the two in a row; and the reverse, in two parts.
FUNCTION Lanes evens_of(Lanes a, Lanes b) { return four(a.x, a.z, b.x, b.z); }
FUNCTION Lanes odds_of(Lanes a, Lanes b) { return four(a.y, a.w, b.y, b.w); }
FUNCTION Lanes zipped(Lanes a, Lanes b, const int part) {
  return part == 0 ? four(a.x, b.x, a.y, b.y) : four(a.z, b.z, a.w, b.w);
}
FUNCTION Lanes shift_in_left(int first, Lanes v) { return four(first, v.x, v.y, v.z); }
FUNCTION Lanes shift_in_right(Lanes v, int last) { return four(v.y, v.z, v.w, last); }
FUNCTION bool every(Mask mask) { return (mask.x & mask.y & mask.z & mask.w) != 0; }

/// Rearranges each lane's bytes as pick_bytes does; index 4 gives 255.
FUNCTION Lanes permute_bytes(Lanes v, uint selector) {
  return four(pick_bytes(v.x, 255, selector), pick_bytes(v.y, 255, selector), pick_bytes(v.z, 255, selector),
              pick_bytes(v.w, 255, selector));
}

FUNCTION Lanes split_bytes(ByteLanes word) {
  return four(word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24);
}
FUNCTION ByteLanes join_bytes(Lanes v) {
  return pick_bytes(pick_bytes(v.x, v.y, 0x40), pick_bytes(v.z, v.w, 0x40), 0x5410);
}

FUNCTION int load_unaligned_word(GLOBAL const uchar* at) {
  return join_bytes(four(at[0], at[1], at[2], at[3]));
}
FUNCTION ByteLanes load_byte_lanes(GLOBAL const uchar* at) { return *(GLOBAL const uint*)at; }
FUNCTION Lanes load_bytes(GLOBAL const uchar* at) { return split_bytes(load_byte_lanes(at)); }
FUNCTION Shorts load_bytes_as_shorts(GLOBAL const uchar* at) { return load_bytes(at); }
FUNCTION Lanes load_bytes_twice(GLOBAL const uchar* at) {
  const int pair = *(GLOBAL const ushort*)at;
  return four(pair & 255, pair & 255, pair >> 8, pair >> 8);
}

/// `aligned` promises that the address is a multiple of all four lanes' size, which allows one access.
FUNCTION uint2 load_two_words(GLOBAL const uchar* at, bool aligned) {
  uint2 pairs;
  if (aligned) {
    pairs = *(GLOBAL const uint2*)at;
  } else {
    pairs.x = ((GLOBAL const uint*)at)[0];
    pairs.y = ((GLOBAL const uint*)at)[1];
  }
  return pairs;
}
FUNCTION Lanes load_shorts(GLOBAL const uchar* at, bool aligned) {
  const uint2 pairs = load_two_words(at, aligned);
  return four(pairs.x & 0xffff, pairs.x >> 16, pairs.y & 0xffff, pairs.y >> 16);
}
FUNCTION Lanes load_shorts_twice(GLOBAL const uchar* at) {
  const uint pair = *(GLOBAL const uint*)at;
  return four(pair & 0xffff, pair & 0xffff, pair >> 16, pair >> 16);
}
FUNCTION Lanes load_words(GLOBAL const uchar* at, bool aligned) {
  GLOBAL const int* words = (GLOBAL const int*)at;
  if (!aligned) return four(words[0], words[1], words[2], words[3]);
  const int4 all = *(GLOBAL const int4*)at;
  return four(all.x, all.y, all.z, all.w);
}
/// The fourth byte of each lane is unspecified.
FUNCTION Lanes load_triples(GLOBAL const uchar* at) {
  GLOBAL const uint* words = (GLOBAL const uint*)at;
  const uint a = words[0], b = words[1], c = words[2];
  return four(a, pick_bytes(a, b, 0x0543), pick_bytes(b, c, 0x0432), c >> 8);
}

FUNCTION void store_bytes(GLOBAL uchar* at, Lanes v) { *(GLOBAL uint*)at = join_bytes(v); }
FUNCTION void store_even_bytes(GLOBAL uchar* at, Lanes v) {
  *(GLOBAL ushort*)at = pick_bytes(v.x, v.z, 0x40);
}
FUNCTION void store_shorts(GLOBAL uchar* at, Lanes v, bool aligned) {
  uint2 pairs;
  pairs.x = pick_bytes(v.x, v.y, 0x5410);
  pairs.y = pick_bytes(v.z, v.w, 0x5410);
  if (aligned) {
    *(GLOBAL uint2*)at = pairs;
  } else {
    ((GLOBAL uint*)at)[0] = pairs.x;
    ((GLOBAL uint*)at)[1] = pairs.y;
  }
}
FUNCTION void store_even_shorts(GLOBAL uchar* at, Lanes v) {
  *(GLOBAL uint*)at = pick_bytes(v.x, v.z, 0x5410);
}
FUNCTION void store_two_words(GLOBAL int* at, int first, int second) {
  int2 both;
  both.x = first;
  both.y = second;
  *(GLOBAL int2*)at = both;
}
FUNCTION void store_words(GLOBAL uchar* at, Lanes v, bool aligned) {
  GLOBAL int* words = (GLOBAL int*)at;
  // Each store of part of a span costs the cache as much as the whole.
  if (aligned || (size_t)at % 16 == 0) {
    *(GLOBAL int4*)at = to_int4(v);
  } else if ((size_t)at % 8 == 0) {
    store_two_words(words, v.x, v.y);
    store_two_words(words + 2, v.z, v.w);
  } else {
    words[0] = v.x;
    store_two_words(words + 1, v.y, v.z);
    words[3] = v.w;
  }
}
FUNCTION void store_triples(GLOBAL uchar* at, Lanes v) {
  GLOBAL uint* words = (GLOBAL uint*)at;
  words[0] = pick_bytes(v.x, v.y, 0x4210);
  words[1] = pick_bytes(v.y, v.z, 0x5421);
  words[2] = pick_bytes(v.z, v.w, 0x6542);
}

FUNCTION Lanes load_local_bytes(LOCAL const uchar* at) { return four(at[0], at[1], at[2], at[3]); }
FUNCTION Shorts to_shorts(Lanes v) { return v; }
FUNCTION Lanes from_shorts(Shorts v) { return v; }
FUNCTION Shorts pick_shorts(Mask mask, Shorts yes, Shorts no) { return pick(mask, yes, no); }
FUNCTION Lanes load_local_shorts(LOCAL const short* at) { return four(at[0], at[1], at[2], at[3]); }
FUNCTION void store_local_shorts(LOCAL short* at, Lanes v) {
  at[0] = v.x;
  at[1] = v.y;
  at[2] = v.z;
  at[3] = v.w;
}
FUNCTION Lanes load_local_words(LOCAL const int* at) { return four(at[0], at[1], at[2], at[3]); }
FUNCTION void store_local_words(LOCAL int* at, Lanes v) {
  at[0] = v.x;
  at[1] = v.y;
  at[2] = v.z;
  at[3] = v.w;
}

/// At a multiple of 16 bytes, which allows one access.
FUNCTION Lanes load_aligned_words(LOCAL const int* at) {
  const int4 all = *(LOCAL const int4*)at;
  return four(all.x, all.y, all.z, all.w);
}
FUNCTION void store_aligned_words(LOCAL int* at, Lanes v) { *(LOCAL int4*)at = to_int4(v); }

FUNCTION Shorts load_short_cells(LOCAL const ShortCell* at) { return load_local_words(at); }
FUNCTION void store_short_cells(LOCAL ShortCell* at, Shorts v) { store_local_words(at, v); }

/// The high words of the 64-bit products.
FUNCTION Lanes high_products(Lanes v, int factor) {
  return four(high_product(v.x, factor), high_product(v.y, factor), high_product(v.z, factor),
              high_product(v.w, factor));
}

FUNCTION int high_half(int word) {
#if HAS_DOT_PRODUCTS
  // A product with 0 and 1 runs on the multipliers, which have less to do than the shifters.
  asm("dp2a.lo.s32.s32 %0, %0, 0x100, 0;" : "+r"(word));
  return word;
#else
  return word >> 16;
#endif
}

/// `v >> 16`.
FUNCTION Lanes high_halves(Lanes v) {
  return four(high_half(v.x), high_half(v.y), high_half(v.z), high_half(v.w));
}

/// The four, each limited to 0..255, as the bytes of a word.
FUNCTION int saturate_all(int a, int b, int c, int d) {
#if HAS_SATURATING_PACK
  int high, all;
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, 0;" : "=r"(high) : "r"(d), "r"(c));
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;" : "=r"(all) : "r"(b), "r"(a), "r"(high));
  return all;
#else
  return clamp(a, 0, 255) | clamp(b, 0, 255) << 8 | clamp(c, 0, 255) << 16 | (uint)clamp(d, 0, 255) << 24;
#endif
}

FUNCTION int saturate_into(int a, int b, int c, int rest) { return saturate_all(a, b, c, (uint)rest >> 24); }

/// The three, each limited to 0..255, under the top byte of `rest`.
FUNCTION Lanes pack_saturated(Lanes a, Lanes b, Lanes c, Lanes rest) {
  return four(saturate_into(a.x, b.x, c.x, rest.x), saturate_into(a.y, b.y, c.y, rest.y),
              saturate_into(a.z, b.z, c.z, rest.z), saturate_into(a.w, b.w, c.w, rest.w));
}

/// The same, under 255.
FUNCTION Lanes pack_opaque(Shorts a, Shorts b, Shorts c) { return pack_saturated(a, b, c, (int)0xff000000); }

FUNCTION int add_weighted(int sum, int word, int a, int b, int c) {
#if HAS_DOT_PRODUCTS
  asm("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a | b << 16), "r"(word));
  asm("dp2a.hi.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(c), "r"(word));
  return sum;
#else
  return sum + (word & 255) * a + (word >> 8 & 255) * b + (word >> 16 & 255) * c;
#endif
}

/// `sum` plus each lane's low three bytes times weights below 65536.
FUNCTION Lanes add_weighted_bytes(int sum, Lanes v, int a, int b, int c) {
  return four(add_weighted(sum, v.x, a, b, c), add_weighted(sum, v.y, a, b, c),
              add_weighted(sum, v.z, a, b, c), add_weighted(sum, v.w, a, b, c));
}
