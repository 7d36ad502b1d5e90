// Makes CUDA's C++ and OpenCL C agree on a user's text. The host has given each of its names a prefix: `own_`
// for its functions, `known_` for other calls, and `user_` for the rest. So it can neither clash with nor
// reach what only one of them has. Messages lose those prefixes, and `inner_` too.
#pragma once

#include "common/lanes.h"

#ifdef __CUDACC__

#pragma nv_diag_error 940            // A function may end without a value.
#pragma nv_diag_suppress 2361, 2362  // Braces narrow a number, which C allows.

#define OVERLOADED FUNCTION
#define USERS_CONSTANT static __device__ constexpr

struct alignas(16) user_float4 {
  user_float4() = default;
  __device__ constexpr user_float4(float all) : x(all), y(all), z(all), w(all) {}
  __device__ constexpr user_float4(float x, float y, float z, float w) : x(x), y(y), z(z), w(w) {}
  __device__ float& operator[](int i) { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
  __device__ constexpr float operator[](int i) const { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }

  float x, y, z, w;
};

#define PIXEL_OPERATOR(op, PART)                                                             \
  FUNCTION constexpr user_float4 operator op(user_float4 a, user_float4 b) {                 \
    return {PART(op, a.x, b.x), PART(op, a.y, b.y), PART(op, a.z, b.z), PART(op, a.w, b.w)}; \
  }                                                                                          \
  FUNCTION user_float4& operator op##=(user_float4& a, user_float4 b) { return a = a op b; }
#define PLAINLY(op, a, b) a op b
#define BY_INVERSE(op, a, b) a*(1 / b)  // One division for all four, or none if it is by a constant.
PIXEL_OPERATOR(+, PLAINLY)
PIXEL_OPERATOR(-, PLAINLY)
PIXEL_OPERATOR(*, PLAINLY)
PIXEL_OPERATOR(/, BY_INVERSE)
FUNCTION constexpr user_float4 operator+(user_float4 a) { return a; }
FUNCTION constexpr user_float4 operator-(user_float4 a) { return a * -1.0f; }

#define known_rgba(r, g, b, a) user_float4((float)(r), (float)(g), (float)(b), (float)(a))

#else

#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic error "-Wimplicit-function-declaration"
#pragma clang diagnostic error "-Wreturn-type"

#define OVERLOADED FUNCTION __attribute__((overloadable))
#define USERS_CONSTANT __constant

typedef float4 user_float4;

#define known_rgba(r, g, b, a) ((float4)((float)(r), (float)(g), (float)(b), (float)(a)))

#endif

/// The floats from here to twice this are the whole numbers, and their low bits count them. Adding it
/// converts and rounds in one instruction, where a GPU's own conversion would set the pace.
#define WHOLE_FLOATS 8388608.0f
enum { WHOLE_FLOATS_BITS = 0x4b000000 };

// A processor works on a pixel's four parts at once, since no compiler turns a loop over float4s into
// vectors. `floats_less` takes numbers that are not negative, and `within_one` none that is NaN.
#ifdef CPU_SHAPE
FUNCTION float4 floats_less(int a, int b, int c, int d, float4 zero) {
  return convert_float4((int4)(a, b, c, d)) - zero;
}
FUNCTION float4 bytes_less(uint word, const uint selector, float4 zero) {
  const int4 shifts = (int4)(selector, selector >> 4, selector >> 8, selector >> 12) << 3 & 24;
  return convert_float4((int4)word >> shifts & 255) - zero;
}
FUNCTION float4 within_one(float4 color) {
  color = color > 0.0f ? color : 0.0f;
  return color < 1.0f ? color : 1.0f;
}
FUNCTION Lanes whole_lanes(const int* values) { return UNALIGNED(volatile const __private, int16, values); }
#else
FUNCTION Lanes whole_lanes(const int* values) { return to_lanes(values); }
FUNCTION user_float4 bits_less(int a, int b, int c, int d, user_float4 zero) {
  return known_rgba(as_float(a), as_float(b), as_float(c), as_float(d)) - (zero + WHOLE_FLOATS);
}
FUNCTION user_float4 floats_less(int a, int b, int c, int d, user_float4 zero) {
  const int bits = WHOLE_FLOATS_BITS;
  return bits_less(a | bits, b | bits, c | bits, d | bits, zero);
}
FUNCTION user_float4 bytes_less(uint word, const uint selector, user_float4 zero) {
#define BYTE_BITS(shift) pick_bytes(word, WHOLE_FLOATS_BITS, 0x7440 | (selector >> shift & 3))
  return bits_less(BYTE_BITS(0), BYTE_BITS(4), BYTE_BITS(8), BYTE_BITS(12), zero);
}
FUNCTION user_float4 within_one(user_float4 color) {
  return known_rgba(saturated(color.x), saturated(color.y), saturated(color.z), saturated(color.w));
}
#endif
