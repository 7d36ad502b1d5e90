// Lanes as one vector of 16. See lanes.h.
#pragma once

#define SPAN 16
#define WIDE_ACCESS_IS_FREE true  // Vector loads and stores need no alignment.
#define ONE_BY_ONE volatile  // Keeps scattered loads from becoming a gather instruction, which is slower.
typedef int16 Lanes;
typedef int16 Mask;
typedef short16 Shorts;
typedef short ShortCell;
typedef uchar16 ByteLanes;

/// A vector at any address. PoCL would split a vload16 or a vstore16 into small accesses.
#define UNALIGNED(space, type, at) (((space struct __attribute__((packed)) { type value; }*)(at))->value)

FUNCTION Lanes lane_index() { return (Lanes)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15); }
FUNCTION Lanes pick(Mask mask, Lanes yes, Lanes no) { return mask ? yes : no; }
FUNCTION Lanes to_lanes(const int* v) {
  return (Lanes)(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9], v[10], v[11], v[12], v[13],
                 v[14], v[15]);
}
FUNCTION void from_lanes(Lanes lanes, int* values) { UNALIGNED(__private, int16, values) = lanes; }

FUNCTION int first_lane(Lanes v) { return v.s0; }
FUNCTION Lanes even_lanes(Lanes v) { return v.s0022446688aaccee; }
FUNCTION Lanes odd_lanes(Lanes v) { return v.s1133557799bbddff; }
FUNCTION Lanes firsts_of_fours(Lanes v) { return v.s000044448888cccc; }
FUNCTION Lanes lasts_of_fours(Lanes v) { return v.s33337777bbbbffff; }
FUNCTION Lanes reversed(Lanes v) { return v.sfedcba9876543210; }
FUNCTION Lanes evens_of(Lanes a, Lanes b) { return (Lanes)(a.even, b.even); }
FUNCTION Lanes odds_of(Lanes a, Lanes b) { return (Lanes)(a.odd, b.odd); }
FUNCTION Lanes zipped(Lanes a, Lanes b, const int part) {
  const Lanes halves = part == 0 ? (Lanes)(a.lo, b.lo) : (Lanes)(a.hi, b.hi);
  return halves.s08192a3b4c5d6e7f;
}
FUNCTION Lanes shift_in_left(int first, Lanes v) { return (Lanes)(first, v.s012, v.s3456, v.s789abcde); }
FUNCTION Lanes shift_in_right(Lanes v, int last) { return (Lanes)(v.s12345678, v.s9abc, v.sdef, last); }

FUNCTION bool every(Mask mask) {
  const ulong2 halves = as_ulong2(convert_char16(mask));
  return (halves.x & halves.y) == ~0ul;
}

FUNCTION int bits_of_any_lane(Lanes v) {
  const int8 eight = v.lo | v.hi;
  const int4 four = eight.lo | eight.hi;
  return four.x | four.y | four.z | four.w;
}

FUNCTION int4 red_for_blue(int4 words) { return as_int4(as_uchar16(words).s21036547a98bedcf); }

/// Rearranges each lane's bytes as pick_bytes does; index 4 gives 255.
FUNCTION Lanes permute_bytes(Lanes words, uint selector) {
  const int filler = selector & 0x4000 ? (int)0xff000000 : 0;
  if (selector == 0x3210 || selector == 0x4210) return words | filler;
  if (selector == 0x3012 || selector == 0x4012)
    return (Lanes)(red_for_blue(words.s0123), red_for_blue(words.s4567), red_for_blue(words.s89ab),
                   red_for_blue(words.scdef)) |
           filler;
  Lanes picked = 0;
  UNROLL
  for (int i = 0; i < 4; ++i) {
    const int index = selector >> 4 * i & 7;
    picked |= ((words >> 8 * (index & 3) | (index & 4 ? 255 : 0)) & 255) << 8 * i;
  }
  return picked;
}

FUNCTION Lanes split_bytes(ByteLanes bytes) { return convert_int16(bytes); }
FUNCTION ByteLanes join_bytes(Lanes v) { return convert_uchar16(v); }

FUNCTION int load_unaligned_word(GLOBAL const uchar* at) {
  return UNALIGNED(ONE_BY_ONE GLOBAL const, int, at);
}
FUNCTION ByteLanes load_byte_lanes(GLOBAL const uchar* at) { return UNALIGNED(GLOBAL const, uchar16, at); }
FUNCTION Lanes load_bytes(GLOBAL const uchar* at) { return convert_int16(load_byte_lanes(at)); }
FUNCTION Shorts load_bytes_as_shorts(GLOBAL const uchar* at) { return convert_short16(load_byte_lanes(at)); }
FUNCTION Lanes load_bytes_twice(GLOBAL const uchar* at) {
  return convert_int16(UNALIGNED(GLOBAL const, uchar8, at).s0011223344556677);
}
FUNCTION Lanes load_shorts(GLOBAL const uchar* at, bool aligned) {
  return convert_int16(UNALIGNED(GLOBAL const, ushort16, at));
}
FUNCTION Lanes load_shorts_twice(GLOBAL const uchar* at) {
  return convert_int16(UNALIGNED(GLOBAL const, ushort8, at).s0011223344556677);
}
FUNCTION Lanes load_words(GLOBAL const uchar* at, bool aligned) { return UNALIGNED(GLOBAL const, int16, at); }
FUNCTION Lanes load_triples(GLOBAL const uchar* at) {
  // The fourth byte of each lane is left over from the third. The last load ends with the last pixel.
  return (Lanes)(as_int4(load_byte_lanes(at).s0122345567889abb),
                 as_int4(load_byte_lanes(at + 12).s0122345567889abb),
                 as_int4(load_byte_lanes(at + 24).s0122345567889abb),
                 as_int4(load_byte_lanes(at + 32).s45667899abccdeff));
}

FUNCTION void store_bytes(GLOBAL uchar* at, Lanes v) { UNALIGNED(GLOBAL, uchar16, at) = convert_uchar16(v); }
FUNCTION void store_even_bytes(GLOBAL uchar* at, Lanes v) {
  UNALIGNED(GLOBAL, uchar8, at) = convert_uchar8(v.even);
}
FUNCTION void store_shorts(GLOBAL uchar* at, Lanes v, bool aligned) {
  UNALIGNED(GLOBAL, ushort16, at) = convert_ushort16(v);
}
FUNCTION void store_even_shorts(GLOBAL uchar* at, Lanes v) {
  UNALIGNED(GLOBAL, ushort8, at) = convert_ushort8(v.even);
}
FUNCTION void store_words(GLOBAL uchar* at, Lanes v, bool aligned) { UNALIGNED(GLOBAL, int16, at) = v; }
FUNCTION void store_triples(GLOBAL uchar* at, Lanes v) {
  const uchar16 a = as_uchar16(v.s0123), b = as_uchar16(v.s4567), c = as_uchar16(v.s89ab),
                d = as_uchar16(v.scdef);
  UNALIGNED(GLOBAL, uchar16, at) = (uchar16)(a.s01245689, a.sacde, b.s0124);
  UNALIGNED(GLOBAL, uchar16, at + 16) = (uchar16)(b.s5689acde, c.s01245689);
  UNALIGNED(GLOBAL, uchar16, at + 32) = (uchar16)(c.sacde, d.s0124, d.s5689acde);
}

FUNCTION Lanes load_local_bytes(LOCAL const uchar* at) {
  return split_bytes(UNALIGNED(LOCAL const, uchar16, at));
}
FUNCTION Shorts to_shorts(Lanes v) { return convert_short16(v); }
FUNCTION Lanes from_shorts(Shorts v) { return convert_int16(v); }
FUNCTION Shorts pick_shorts(Mask mask, Shorts yes, Shorts no) { return to_shorts(mask) ? yes : no; }
FUNCTION Shorts load_short_cells(LOCAL const ShortCell* at) { return UNALIGNED(LOCAL const, short16, at); }
FUNCTION void store_short_cells(LOCAL ShortCell* at, Shorts v) { UNALIGNED(LOCAL, short16, at) = v; }
FUNCTION Lanes load_local_shorts(LOCAL const short* at) { return from_shorts(load_short_cells(at)); }
FUNCTION void store_local_shorts(LOCAL short* at, Lanes v) { UNALIGNED(LOCAL, short16, at) = to_shorts(v); }
FUNCTION Lanes load_local_words(LOCAL const int* at) { return UNALIGNED(LOCAL const, int16, at); }
FUNCTION void store_local_words(LOCAL int* at, Lanes v) { UNALIGNED(LOCAL, int16, at) = v; }
FUNCTION Lanes load_aligned_words(LOCAL const int* at) { return load_local_words(at); }
FUNCTION void store_aligned_words(LOCAL int* at, Lanes v) { store_local_words(at, v); }

FUNCTION Lanes high_products(Lanes v, int factor) { return convert_int16(convert_long16(v) * factor >> 32); }
FUNCTION Lanes high_halves(Lanes v) { return v >> 16; }

/// The three, each limited to 0..255, under the top byte of `rest`.
FUNCTION Lanes pack_saturated(Lanes a, Lanes b, Lanes c, Lanes rest) {
  const Lanes zero = 0, most = 255;
  return clamp(a, zero, most) | clamp(b, zero, most) << 8 | clamp(c, zero, most) << 16 |
         (rest & (int)0xff000000);
}

FUNCTION Lanes join_halves(Shorts low, Shorts high) {
  return (Lanes)(as_int8(((Shorts)(low.lo, high.lo)).s08192a3b4c5d6e7f),
                 as_int8(((Shorts)(low.hi, high.hi)).s08192a3b4c5d6e7f));
}

/// In this form, x86 takes one instruction.
FUNCTION int8 sum_pair_products(Shorts a, Shorts b) {
  const Lanes products = from_shorts(a) * from_shorts(b);
  return products.even + products.odd;
}
FUNCTION Lanes sum_squared_halves(Lanes v) {
  const Shorts low = as_short16(v.lo), high = as_short16(v.hi);
  return (Lanes)(sum_pair_products(low, low), sum_pair_products(high, high));
}

FUNCTION Lanes pack_opaque(Shorts a, Shorts b, Shorts c) {
  const Shorts zero = 0, most = 255;
  const Shorts low = min(max(a, zero), most) | min(max(b, zero), most) << 8,
               high = min(max(c, zero), most) | (short)0xff00;
  return join_halves(low, high);
}

/// `sum` plus each lane's low three bytes times weights below 65536.
FUNCTION Lanes add_weighted_bytes(int sum, Lanes v, int a, int b, int c) {
  return sum + (v & 255) * (a & 0xffff) + (v >> 8 & 255) * (b & 0xffff) + (v >> 16 & 255) * (c & 0xffff);
}
