// Samples of any depth: between their stored and their plain values, and between those and 8 bits.
#pragma once

#include "arguments/frame.h"
#include "common/lanes.h"

// A program that defines BY_FAMILY may be built for one family of formats, which the host then names.
#ifndef FAMILY
#define FAMILY EVERY_FAMILY
#endif
/// Guards a case that is never taken where the family lacks its access.
#define MAY_MEET(access) (FAMILY >> (access)&1)
#define MAY_BE_DEEP (FAMILY >> ACCESS_DEEP != 0)

FUNCTION bool is_deep(int sample_type) { return MAY_BE_DEEP && sample_type != SAMPLE_8; }
FUNCTION bool is_big_endian(int sample_type) { return MAY_BE_DEEP && (sample_type & SAMPLE_BIG); }
FUNCTION int bits_of(int sample_type) { return MAY_BE_DEEP ? sample_type & SAMPLE_BITS : 8; }
FUNCTION int largest_sample(int sample_type) { return (1 << bits_of(sample_type)) - 1; }
FUNCTION int unused_low_bits(int sample_type) {
  return MAY_BE_DEEP && (sample_type & SAMPLE_HIGH) ? 16 - bits_of(sample_type) : 0;
}

/// Not by bytes, which Oclgrind 21.10 would swap in only a vector's first lane.
FUNCTION Lanes swapped_halves(Lanes shorts) { return (shorts & 0xffff) * 0x10001 >> 8 & 0xffff; }

/// From a stored element to one that holds a deep sample's plain value, and back.
FUNCTION Lanes decode(Lanes stored, const int sample_type) {
  if (!is_deep(sample_type)) return stored;
  const Lanes word = is_big_endian(sample_type) ? swapped_halves(stored) : stored & 0xffff;
  return min(word >> unused_low_bits(sample_type), (Lanes)largest_sample(sample_type));
}

FUNCTION Lanes encode(Lanes plain, const int sample_type) {
  return is_big_endian(sample_type) ? swapped_halves(plain) : plain << unused_low_bits(sample_type);
}

/// One sample's plain value, at any address.
FUNCTION int load_plain(GLOBAL const uchar* at, int sample_type) {
  if (!is_deep(sample_type)) return at[0];
  const int word = is_big_endian(sample_type) ? at[0] << 8 | at[1] : at[1] << 8 | at[0];
  return min(word >> unused_low_bits(sample_type), largest_sample(sample_type));
}

/// The same, at a multiple of its size.
FUNCTION int load_aligned_plain(GLOBAL const uchar* at, int sample_type) {
  if (!is_deep(sample_type) || is_big_endian(sample_type)) return load_plain(at, sample_type);
  return min(*(GLOBAL const ushort*)at >> unused_low_bits(sample_type), largest_sample(sample_type));
}

FUNCTION void store_plain(GLOBAL uchar* at, int sample_type, int plain) {
  const int word = plain << unused_low_bits(sample_type), low_byte = is_big_endian(sample_type) ? 1 : 0;
  at[low_byte] = word;
  if (is_deep(sample_type)) at[1 - low_byte] = word >> 8;
}

/// To 8 bits, rounded to nearest.
FUNCTION Lanes narrow(Lanes plain, int sample_type, bool is_limited) {
  const int bits = bits_of(sample_type);
  if (bits == 8) return plain;
  const Lanes scaled = plain * 255 + (1 << (bits - 1));
  return is_limited ? min((plain + (1 << (bits - 9))) >> (bits - 8), (Lanes)255)
                    : (scaled + (scaled >> bits)) >> bits;
}

/// Full-range chroma is scaled about its middle, so that neutral stays neutral.
FUNCTION Lanes widen(Lanes values, int sample_type, bool is_limited, bool is_chroma) {
  const int bits = bits_of(sample_type), largest = largest_sample(sample_type);
  if (is_limited) return values << (bits - 8);
  const int centring = is_chroma ? (255 << (bits - 1)) - 128 * largest : 0;
  return max(values * largest + (centring + 127), (Lanes)0) / 255;
}
