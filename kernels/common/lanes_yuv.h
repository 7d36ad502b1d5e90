// Reads YUV with interleaved chroma as lanes of opaque pixels, in the way that suits each shape.
#pragma once

#include "common/color.h"

#ifdef CPU_SHAPE

/// `chroma` holds each pair of pixels' two samples in turn.
FUNCTION Lanes join_yuv(Lanes luma, Lanes chroma, FrameLayout frame) {
  const int u_shift = frame.second.offset < frame.third.offset ? 8 : 16;
  return luma | even_lanes(chroma) << u_shift | odd_lanes(chroma) << (24 - u_shift) | OPAQUE;
}

FUNCTION Lanes load_semi_planar(GLOBAL const uchar* luma, GLOBAL const uchar* chroma, FrameLayout frame) {
  return join_yuv(load_bytes(luma), load_bytes(chroma), frame);
}

FUNCTION Lanes load_packed_422(GLOBAL const uchar* at, FrameLayout frame, const bool aligned) {
  const Lanes pairs = load_shorts(at, aligned);
  const int luma_byte = frame.first.offset & 1;
  return join_yuv(byte_of(pairs, luma_byte), byte_of(pairs, 1 - luma_byte), frame);
}

#else  // A GPU picks a whole pixel out of the stored words in one instruction.

FUNCTION Lanes load_semi_planar(GLOBAL const uchar* luma, GLOBAL const uchar* chroma, FrameLayout frame) {
  const uint y = *(GLOBAL const uint*)luma, uv = *(GLOBAL const uint*)chroma;
  const uint order = frame.second.offset < frame.third.offset ? 0x4410 : 0x4401;
  const uint left = pick_bytes(uv, 255, order), right = pick_bytes(uv, 255, order + 0x22);
  return four(pick_bytes(y, left, 0x6540), pick_bytes(y, left, 0x6541), pick_bytes(y, right, 0x6542),
              pick_bytes(y, right, 0x6543));
}

FUNCTION Lanes load_packed_422(GLOBAL const uchar* at, FrameLayout frame, const bool aligned) {
  const uint2 words = load_two_words(at, aligned);
  const uint first = frame.load_selector, second = first + 2;
  return four(pick_bytes(words.x, 255, first), pick_bytes(words.x, 255, second),
              pick_bytes(words.y, 255, first), pick_bytes(words.y, 255, second));
}

#endif
