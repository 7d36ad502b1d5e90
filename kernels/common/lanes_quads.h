// A Quad is four ints with the operators of Lanes, in either shape. It is stored as an int4.
#pragma once

#include "common/lanes.h"

#ifdef CPU_SHAPE

typedef int4 Quad;
FUNCTION Quad quad_of(int4 stored) { return stored; }

/// Quad `i` is made of lane `i` of each of the four.
#define STORE_QUADS(space, at, rows)                                                                   \
  UNROLL                                                                                               \
  for (int half_ = 0; half_ < 2; ++half_) {                                                            \
    const Lanes even = zipped((rows)[0], (rows)[2], half_), odd = zipped((rows)[1], (rows)[3], half_); \
    UNALIGNED(space, int16, (at) + 8 * half_) = zipped(even, odd, 0);                                  \
    UNALIGNED(space, int16, (at) + 8 * half_ + 4) = zipped(even, odd, 1);                              \
  }

FUNCTION ByteLanes masked_bytes(ByteLanes bytes, int mask) { return as_uchar16(as_int4(bytes) & mask); }

FUNCTION Lanes add_byte_pairs(Lanes sum, ByteLanes a, ByteLanes b, int weights) {
  return sum + split_bytes(a) * (short)weights + split_bytes(b) * (weights >> 16);
}

#else

typedef Lanes Quad;
FUNCTION Quad quad_of(int4 stored) { return four(stored.x, stored.y, stored.z, stored.w); }

#define STORE_QUADS(space, at, rows)                                           \
  (at)[0] = to_int4(four((rows)[0].x, (rows)[1].x, (rows)[2].x, (rows)[3].x)); \
  (at)[1] = to_int4(four((rows)[0].y, (rows)[1].y, (rows)[2].y, (rows)[3].y)); \
  (at)[2] = to_int4(four((rows)[0].z, (rows)[1].z, (rows)[2].z, (rows)[3].z)); \
  (at)[3] = to_int4(four((rows)[0].w, (rows)[1].w, (rows)[2].w, (rows)[3].w));

FUNCTION ByteLanes masked_bytes(ByteLanes bytes, int mask) { return bytes & mask; }

/// `sum` plus the lanes of `a` and `b` times the signed low and high half of `weights`.
FUNCTION Lanes add_byte_pairs(Lanes sum, ByteLanes a, ByteLanes b, int weights) {
#if HAS_DOT_PRODUCTS
  const uint left = pick_bytes(a, b, 0x5140), right = pick_bytes(a, b, 0x7362);
  int x = sum.x, y = sum.y, z = sum.z, w = sum.w;
  asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(x) : "r"(weights), "r"(left));
  asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(y) : "r"(weights), "r"(left));
  asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(z) : "r"(weights), "r"(right));
  asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(w) : "r"(weights), "r"(right));
  return four(x, y, z, w);
#else
  return sum + split_bytes(a) * (int)(short)weights + split_bytes(b) * (weights >> 16);
#endif
}

#endif

FUNCTION void store_local_quads(LOCAL int4* at, const Lanes* rows){STORE_QUADS(LOCAL, at, rows)} FUNCTION
    void store_quads(GLOBAL int4* at, const Lanes* rows){STORE_QUADS(GLOBAL, at, rows)}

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

/// Part `i` of the result holds part `i` of each of the four as its bytes, each limited to 0..255.
FUNCTION Quad pack_quads(const Quad* bytes) {
#if HAS_SATURATING_PACK
  return four(saturate_all(bytes[0].x, bytes[1].x, bytes[2].x, bytes[3].x),
              saturate_all(bytes[0].y, bytes[1].y, bytes[2].y, bytes[3].y),
              saturate_all(bytes[0].z, bytes[1].z, bytes[2].z, bytes[3].z),
              saturate_all(bytes[0].w, bytes[1].w, bytes[2].w, bytes[3].w));
#else
  Quad words = 0;
  UNROLL
  for (int c = 0; c < 4; ++c) words |= min(max(bytes[c], (Quad)0), (Quad)255) << 8 * c;
  return words;
#endif
}
