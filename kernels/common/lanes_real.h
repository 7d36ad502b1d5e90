// Reals are Lanes of floats. `times` and `plus` round once each and are never fused, and `fused` always is,
// so they give the same bits on every device, unless a result is subnormal.
#pragma once

#include "common/lanes.h"

#ifdef NVIDIA_PTX
FUNCTION float approximate_inverse(float value) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}
#else
FUNCTION float approximate_inverse(float value) { return 1 / value; }
#endif

#ifdef __CUDACC__

struct Reals {
  Reals() = default;
  __device__ Reals(float all) : x(all), y(all), z(all), w(all) {}
  __device__ Reals(float x, float y, float z, float w) : x(x), y(y), z(z), w(w) {}

  float x, y, z, w;
};

#define EACH_LANE(function, a) \
  { function((a).x), function((a).y), function((a).z), function((a).w) }
#define EACH_PAIR(function, a, b) \
  { function((a).x, (b).x), function((a).y, (b).y), function((a).z, (b).z), function((a).w, (b).w) }

FUNCTION Reals times(Reals a, Reals b) { return EACH_PAIR(__fmul_rn, a, b); }
FUNCTION Reals plus(Reals a, Reals b) { return EACH_PAIR(__fadd_rn, a, b); }
FUNCTION Reals fused(Reals a, Reals b, Reals c) {
  return {fma(a.x, b.x, c.x), fma(a.y, b.y, c.y), fma(a.z, b.z, c.z), fma(a.w, b.w, c.w)};
}
FUNCTION Reals multiply_add_lanes(Reals a, Reals b, Reals c) { return fused(a, b, c); }
FUNCTION Reals fmin(Reals a, Reals b) { return EACH_PAIR(fminf, a, b); }
FUNCTION Reals fmax(Reals a, Reals b) { return EACH_PAIR(fmaxf, a, b); }
FUNCTION Reals saturated_lanes(Reals a) { return EACH_LANE(saturated, a); }
FUNCTION Reals rough_inverse(Reals a) { return EACH_LANE(approximate_inverse, a); }
FUNCTION Reals to_reals(Lanes a) { return EACH_LANE(__int2float_rn, a); }
FUNCTION Reals unsigned_to_reals(Lanes a) { return EACH_LANE(__uint2float_rn, a); }
FUNCTION Lanes truncated(Reals a) { return EACH_LANE(__float2int_rz, a); }
FUNCTION Reals bits_to_reals(Lanes a) { return EACH_LANE(__int_as_float, a); }
FUNCTION Lanes reals_to_bits(Reals a) { return EACH_LANE(__float_as_int, a); }

#else

#ifdef CPU_SHAPE
typedef float16 Reals;
#define OF_LANES(name) name##16
#else
typedef float4 Reals;
#define OF_LANES(name) name##4
#endif

FUNCTION Reals times(Reals a, Reals b) {
#pragma OPENCL FP_CONTRACT OFF
#ifdef __NV_CL_C_VERSION  // NVIDIA's assembler fuses a product unless it names its rounding.
  float each[4] = {a.x, a.y, a.z, a.w};
  const float factors[4] = {b.x, b.y, b.z, b.w};
  UNROLL
  for (int i = 0; i < 4; ++i) asm("mul.rn.f32 %0, %0, %1;" : "+f"(each[i]) : "f"(factors[i]));
  return (Reals)(each[0], each[1], each[2], each[3]);
#else
  return a * b;
#endif
}
FUNCTION Reals plus(Reals a, Reals b) {
#pragma OPENCL FP_CONTRACT OFF
  return a + b;
}
/// A device with no such instruction is slow to emulate it.
FUNCTION Reals fused(Reals a, Reals b, Reals c) { return fma(a, b, c); }
/// As multiply_add.
FUNCTION Reals multiply_add_lanes(Reals a, Reals b, Reals c) { return a * b + c; }
/// From 0 to 1. NaN is 0.
FUNCTION Reals saturated_lanes(Reals a) { return fmin(fmax(a, (Reals)0.0f), (Reals)1.0f); }
/// Within a few units of the last place, and not the same everywhere.
FUNCTION Reals rough_inverse(Reals a) {
#ifdef NVIDIA_PTX
  return (Reals)(approximate_inverse(a.x), approximate_inverse(a.y), approximate_inverse(a.z),
                 approximate_inverse(a.w));
#else
  return 1.0f / a;
#endif
}
FUNCTION Reals to_reals(Lanes a) { return OF_LANES(convert_float)(a); }
FUNCTION Reals unsigned_to_reals(Lanes a) { return OF_LANES(convert_float)(OF_LANES(as_uint)(a)); }
FUNCTION Lanes truncated(Reals a) { return OF_LANES(convert_int)(a); }
FUNCTION Reals bits_to_reals(Lanes a) { return OF_LANES(as_float)(a); }
FUNCTION Lanes reals_to_bits(Reals a) { return OF_LANES(as_int)(a); }

#endif

/// The two floats at each index of a table of pairs.
FUNCTION void look_up_pairs(GLOBAL const int* table, Lanes indices, Reals* first, Reals* second) {
  int each[SPAN];
  from_lanes(indices, each);
#ifdef CPU_SHAPE
#define PAIR(i) ((ONE_BY_ONE GLOBAL const long*)table)[each[i]]
  // In this order, taking the even and the odd ints stays within the halves of a vector.
  const Lanes a = as_int16((long8)(PAIR(0), PAIR(1), PAIR(4), PAIR(5), PAIR(8), PAIR(9), PAIR(12), PAIR(13)));
  const Lanes b =
      as_int16((long8)(PAIR(2), PAIR(3), PAIR(6), PAIR(7), PAIR(10), PAIR(11), PAIR(14), PAIR(15)));
#undef PAIR
  *first = as_float16((Lanes)(a.s02, b.s02, a.s46, b.s46, a.s8a, b.s8a, a.sce, b.sce));
  *second = as_float16((Lanes)(a.s13, b.s13, a.s57, b.s57, a.s9b, b.s9b, a.sdf, b.sdf));
#else
  uint2 pairs[SPAN];
  UNROLL
  for (int i = 0; i < SPAN; ++i) pairs[i] = ((GLOBAL const uint2*)table)[each[i]];
  *first = bits_to_reals(four(pairs[0].x, pairs[1].x, pairs[2].x, pairs[3].x));
  *second = bits_to_reals(four(pairs[0].y, pairs[1].y, pairs[2].y, pairs[3].y));
#endif
}

/// `sum * scale / divisor` to the nearest, halves up, exactly. The sum is unsigned, the divisor is from 1 to
/// 2^30, and the result is below 2^17.
FUNCTION Lanes quotient(Lanes sum, int scale, Lanes divisor) {
  // The estimate errs low, so it is right or one less. Adding 2^23 leaves it rounded in the low bits.
  const Reals factor = times((Reals)(scale * (1 - 1 / 524288.0f)), rough_inverse(to_reals(divisor)));
  const Lanes least =
      reals_to_bits(multiply_add_lanes(unsigned_to_reals(sum), factor, (Reals)8388608.0f)) - 0x4b000000;
  return least + 1 + ((2 * (sum * scale - least * divisor) - divisor) >> 31);
}
