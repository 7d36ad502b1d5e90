// A Chunk is CHUNK neighbouring bytes that one thread works on at once. Logic acts on every bit. Sums and
// differences act on each 16-bit half, provided that none carries into the next.
#pragma once

#include "common/lanes.h"

#ifdef CPU_SHAPE

#define CHUNK 32
typedef ushort16 Chunk;

FUNCTION Chunk halves_of(int value) { return (ushort)value; }
FUNCTION Chunk words_of(int word) { return as_ushort16((int8)word); }
FUNCTION bool has_bits(Chunk chunk) {
  const ulong4 parts = as_ulong4(chunk);
  return (parts.x | parts.y | parts.z | parts.w) != 0;
}
FUNCTION Chunk lesser(Chunk a, Chunk b) { return min(a, b); }
FUNCTION Chunk greater(Chunk a, Chunk b) { return max(a, b); }
FUNCTION Chunk high_bytes_of(Chunk odd, Chunk even) { return (odd & halves_of(0xff00)) | even >> 8; }

FUNCTION Chunk chunk_from(const uchar* bytes) { return UNALIGNED(__private const, ushort16, bytes); }
FUNCTION uchar chunk_byte(const Chunk* chunk, int index) { return ((const uchar*)chunk)[index]; }
FUNCTION Chunk load_whole_chunk(GLOBAL const uchar* at) { return UNALIGNED(GLOBAL const, ushort16, at); }
FUNCTION void store_whole_chunk(GLOBAL uchar* at, Chunk chunk) { UNALIGNED(GLOBAL, ushort16, at) = chunk; }
FUNCTION Chunk load_local_chunk(LOCAL const uchar* at, int offset) {
  return UNALIGNED(LOCAL const, ushort16, at + offset);
}
FUNCTION void store_local_chunk(LOCAL uchar* at, Chunk chunk) { UNALIGNED(LOCAL, ushort16, at) = chunk; }

#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define HAS_BYTE_VECTORS  // Longer than OpenCL's own.
typedef uchar ChunkBytes __attribute__((ext_vector_type(CHUNK)));
#define AS_BYTES(chunk) __builtin_astype(chunk, ChunkBytes)
#define AS_CHUNK(bytes) __builtin_astype(bytes, Chunk)
#endif

#else

#define CHUNK 4
typedef uint Chunk;

FUNCTION Chunk halves_of(int value) { return value * 0x10001u; }
FUNCTION Chunk words_of(int word) { return word; }
FUNCTION bool has_bits(Chunk chunk) { return chunk != 0; }

/// Of each two halves.
FUNCTION Chunk lesser(Chunk a, Chunk b) {
#if HAS_PAIRED_MINIMUM
  asm("min.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
#elif defined(__CUDACC__)
  return __vminu2(a, b);
#else
  return as_uint(min(as_ushort2(a), as_ushort2(b)));
#endif
}
FUNCTION Chunk greater(Chunk a, Chunk b) {
#if HAS_PAIRED_MINIMUM
  asm("max.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
#elif defined(__CUDACC__)
  return __vmaxu2(a, b);
#else
  return as_uint(max(as_ushort2(a), as_ushort2(b)));
#endif
}
/// The high bytes of the halves of `even` and of `odd`, in turn.
FUNCTION Chunk high_bytes_of(Chunk odd, Chunk even) { return pick_bytes(even, odd, 0x7351); }

FUNCTION Chunk chunk_from(const uchar* bytes) {
  return join_bytes(four(bytes[0], bytes[1], bytes[2], bytes[3]));
}
FUNCTION uchar chunk_byte(const Chunk* chunk, int index) { return *chunk >> 8 * index; }
/// These want an address on a word, from which `offset` may be any number of bytes.
FUNCTION Chunk load_whole_chunk(GLOBAL const uchar* at) { return load_byte_lanes(at); }
FUNCTION void store_whole_chunk(GLOBAL uchar* at, Chunk chunk) { *(GLOBAL uint*)at = chunk; }
FUNCTION Chunk load_local_chunk(LOCAL const uchar* at, int offset) {
  LOCAL const uint* words = (LOCAL const uint*)at + (offset >> 2);
  return pick_bytes(words[0], words[1], 0x3210 + 0x1111 * (offset & 3));
}
FUNCTION void store_local_chunk(LOCAL uchar* at, Chunk chunk) { *(LOCAL uint*)at = chunk; }

#endif

/// Not by shifts alone, which Oclgrind 21.10 would swap in only a vector's first half.
FUNCTION Chunk swapped_bytes(Chunk chunk) {
  return chunk + ((chunk & halves_of(255)) - (chunk >> 8 & halves_of(255))) * (ushort)255;
}

#ifdef HAS_BYTE_VECTORS

FUNCTION Chunk count_bytes_reaching(Chunk counts, Chunk a, Chunk b) {
  return AS_CHUNK(AS_BYTES(counts) - AS_BYTES(AS_BYTES(a) >= AS_BYTES(b)));
}

typedef Chunk Peaks;
FUNCTION Peaks to_peaks(Chunk chunk) { return chunk; }
FUNCTION Chunk from_peaks(Peaks peaks) { return peaks; }
FUNCTION Peaks higher(Peaks a, Peaks b) {
  return AS_CHUNK(AS_BYTES(a) > AS_BYTES(b) ? AS_BYTES(a) : AS_BYTES(b));
}

#else

/// Adds 1 to each byte of `counts` where that of `a` is at least that of `b`.
FUNCTION Chunk count_bytes_reaching(Chunk counts, Chunk a, Chunk b) {
  const Chunk tops = halves_of(0x8080), rest = (a | tops) - (b & ~tops);
  return counts + ((((a & ~b) | (~(a ^ b) & rest)) & tops) >> 7);
}

/// A chunk in the form in which `higher` takes the greater of each two bytes. Each is the high one of a half:
/// the odd ones in `x`, and the even ones in `y`.
#ifdef CPU_SHAPE
typedef struct {
  Chunk x, y;
} Peaks;
#else
typedef uint2 Peaks;  // Mesa 25 miscompiles the structure.
#endif

FUNCTION Peaks to_peaks(Chunk chunk) {
  const Peaks peaks = {chunk, chunk << 8};
  return peaks;
}
FUNCTION Chunk from_peaks(Peaks peaks) { return high_bytes_of(peaks.x, peaks.y); }
FUNCTION Peaks higher(Peaks a, Peaks b) {
  const Peaks peaks = {greater(a.x, b.x), greater(a.y, b.y)};
  return peaks;
}

#endif
