// Gives CUDA the operators that OpenCL C has on int4.
#pragma once

struct Lanes {
  Lanes() = default;
  __device__ Lanes(int all) : x(all), y(all), z(all), w(all) {}
  __device__ Lanes(int x, int y, int z, int w) : x(x), y(y), z(z), w(w) {}

  int x, y, z, w;
};

struct Mask {
  bool x, y, z, w;
};

// Operands are cast to `Type`, so that sums, products and left shifts wrap round.
#define LANE_OPERATOR(Result, op, Type)                                                    \
  FUNCTION Result operator op(Lanes a, Lanes b) {                                          \
    return {decltype(Result::x)(Type(a.x) op b.x), decltype(Result::x)(Type(a.y) op b.y),  \
            decltype(Result::x)(Type(a.z) op b.z), decltype(Result::x)(Type(a.w) op b.w)}; \
  }
LANE_OPERATOR(Lanes, +, uint)
LANE_OPERATOR(Lanes, -, uint)
LANE_OPERATOR(Lanes, *, uint)
LANE_OPERATOR(Lanes, <<, uint)
LANE_OPERATOR(Lanes, >>, int)
LANE_OPERATOR(Lanes, /, int)
LANE_OPERATOR(Lanes, %, int)
LANE_OPERATOR(Lanes, &, int)
LANE_OPERATOR(Lanes, |, int)
LANE_OPERATOR(Lanes, ^, int)
LANE_OPERATOR(Mask, <, int)
LANE_OPERATOR(Mask, <=, int)
LANE_OPERATOR(Mask, >, int)
LANE_OPERATOR(Mask, >=, int)
LANE_OPERATOR(Mask, ==, int)
LANE_OPERATOR(Mask, !=, int)
#undef LANE_OPERATOR

FUNCTION Lanes operator-(Lanes a) { return 0 - a; }
FUNCTION Lanes operator~(Lanes a) { return a ^ -1; }
FUNCTION void operator+=(Lanes& a, Lanes b) { a = a + b; }
FUNCTION void operator-=(Lanes& a, Lanes b) { a = a - b; }
FUNCTION void operator*=(Lanes& a, Lanes b) { a = a * b; }
FUNCTION void operator<<=(Lanes& a, Lanes b) { a = a << b; }
FUNCTION void operator>>=(Lanes& a, Lanes b) { a = a >> b; }
FUNCTION void operator&=(Lanes& a, Lanes b) { a = a & b; }
FUNCTION void operator|=(Lanes& a, Lanes b) { a = a | b; }
FUNCTION void operator^=(Lanes& a, Lanes b) { a = a ^ b; }
FUNCTION Mask operator&(Mask a, Mask b) { return {a.x && b.x, a.y && b.y, a.z && b.z, a.w && b.w}; }
FUNCTION Mask operator|(Mask a, Mask b) { return {a.x || b.x, a.y || b.y, a.z || b.z, a.w || b.w}; }

FUNCTION Lanes four(int x, int y, int z, int w) { return {x, y, z, w}; }
FUNCTION int4 to_int4(Lanes v) { return make_int4(v.x, v.y, v.z, v.w); }
FUNCTION Lanes min(Lanes a, Lanes b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z), min(a.w, b.w)}; }
FUNCTION Lanes max(Lanes a, Lanes b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z), max(a.w, b.w)}; }
FUNCTION Lanes pick(Mask m, Lanes yes, Lanes no) {
  return {m.x ? yes.x : no.x, m.y ? yes.y : no.y, m.z ? yes.z : no.z, m.w ? yes.w : no.w};
}
