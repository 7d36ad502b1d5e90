// A Quad is four ints with the operators of Lanes, in either shape. It is stored as an int4.
#pragma once

#include "common/lanes.h"

#ifdef CPU_SHAPE

typedef int4 Quad;
FUNCTION Quad quad_of(int4 stored) { return stored; }
FUNCTION Lanes lanes_of_quad(Quad quad) { return (Lanes)(quad, quad, quad, quad); }
FUNCTION Quad first_quad(Lanes lanes) { return lanes.s0123; }

/// Quad `i` is made of lane `i` of each of the four.
#define STORE_QUADS(space, at, rows)                                                                   \
  UNROLL                                                                                               \
  for (int half_ = 0; half_ < 2; ++half_) {                                                            \
    const Lanes even = zipped((rows)[0], (rows)[2], half_), odd = zipped((rows)[1], (rows)[3], half_); \
    UNALIGNED(space, int16, (at) + 8 * half_) = zipped(even, odd, 0);                                  \
    UNALIGNED(space, int16, (at) + 8 * half_ + 4) = zipped(even, odd, 1);                              \
  }

FUNCTION void load_strip_bytes(GLOBAL const uchar* at, ByteLanes* spans) { spans[0] = load_byte_lanes(at); }

FUNCTION ByteLanes masked_bytes(ByteLanes bytes, int mask) { return as_uchar16(as_int4(bytes) & mask); }
FUNCTION bool has_masked_bits(ByteLanes bytes, int mask) {
  const ulong2 halves = as_ulong2(masked_bytes(bytes, mask));
  return (halves.x | halves.y) != 0;
}

/// The lanes of two ByteLanes, in the halves of each lane.
typedef Lanes BytePairs;

FUNCTION BytePairs pair_bytes(ByteLanes a, ByteLanes b) {
  return (Lanes)(as_int8(convert_short16(((ByteLanes)(a.lo, b.lo)).s08192a3b4c5d6e7f)),
                 as_int8(convert_short16(((ByteLanes)(a.hi, b.hi)).s08192a3b4c5d6e7f)));
}

FUNCTION Lanes add_byte_pairs(Lanes sum, BytePairs pairs, int weights) {
  const Shorts both = as_short16((int8)weights);
  return sum + (Lanes)(sum_pair_products(as_short16(pairs.lo), both),
                       sum_pair_products(as_short16(pairs.hi), both));
}

#else

typedef Lanes Quad;
FUNCTION Quad quad_of(int4 stored) { return four(stored.x, stored.y, stored.z, stored.w); }
FUNCTION Lanes lanes_of_quad(Quad quad) { return quad; }
FUNCTION Quad first_quad(Lanes lanes) { return lanes; }

#define STORE_QUADS(space, at, rows)                                           \
  (at)[0] = to_int4(four((rows)[0].x, (rows)[1].x, (rows)[2].x, (rows)[3].x)); \
  (at)[1] = to_int4(four((rows)[0].y, (rows)[1].y, (rows)[2].y, (rows)[3].y)); \
  (at)[2] = to_int4(four((rows)[0].z, (rows)[1].z, (rows)[2].z, (rows)[3].z)); \
  (at)[3] = to_int4(four((rows)[0].w, (rows)[1].w, (rows)[2].w, (rows)[3].w))

FUNCTION void load_strip_bytes(GLOBAL const uchar* at, ByteLanes* spans) {
  const uint2 words = load_two_words(at, true);
  spans[0] = words.x;
  spans[1] = words.y;
}

FUNCTION ByteLanes masked_bytes(ByteLanes bytes, int mask) { return bytes & mask; }
FUNCTION bool has_masked_bits(ByteLanes bytes, int mask) { return (bytes & mask) != 0; }

/// The lanes of two ByteLanes, each beside its partner. Mesa 25 miscompiles a structure here.
typedef uint2 BytePairs;

FUNCTION BytePairs pair_bytes(ByteLanes a, ByteLanes b) {
  const BytePairs pairs = {pick_bytes(a, b, 0x5140), pick_bytes(a, b, 0x7362)};
  return pairs;
}

/// `sum` plus each pair times the signed low and high half of `weights`.
FUNCTION Lanes add_byte_pairs(Lanes sum, BytePairs pairs, int weights) {
#if HAS_DOT_PRODUCTS
  int x = sum.x, y = sum.y, z = sum.z, w = sum.w;
  asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(x) : "r"(weights), "r"(pairs.x));
  asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(y) : "r"(weights), "r"(pairs.x));
  asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(z) : "r"(weights), "r"(pairs.y));
  asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(w) : "r"(weights), "r"(pairs.y));
  return four(x, y, z, w);
#else
  const Lanes left = split_bytes(pairs.x), right = split_bytes(pairs.y);
  return sum + evens_of(left, right) * (int)(short)weights + odds_of(left, right) * (weights >> 16);
#endif
}

/// Part `i` of the result holds part `i` of each of the four as its bytes, shifted and limited to 0..255.
FUNCTION Quad pack_quads(const Quad* sums, const int shift) {
  const Quad a = sums[0] >> shift, b = sums[1] >> shift, c = sums[2] >> shift, d = sums[3] >> shift;
  return four(saturate_all(a.x, b.x, c.x, d.x), saturate_all(a.y, b.y, c.y, d.y),
              saturate_all(a.z, b.z, c.z, d.z), saturate_all(a.w, b.w, c.w, d.w));
}

#endif

FUNCTION void store_local_quads(LOCAL int4* at, const Lanes* rows) { STORE_QUADS(LOCAL, at, rows); }
FUNCTION void store_quads(GLOBAL int4* at, const Lanes* rows) { STORE_QUADS(GLOBAL, at, rows); }

FUNCTION Quad quad_from(const int* parts) {
  Quad quad;
  quad.x = parts[0];
  quad.y = parts[1];
  quad.z = parts[2];
  quad.w = parts[3];
  return quad;
}

FUNCTION int part_of(Quad quad, const int index) {
  return index == 0 ? quad.x : index == 1 ? quad.y : index == 2 ? quad.z : quad.w;
}
