// Writes patches to a frame of any format.
#pragma once

#include "common/any_layout.h"
#include "common/patch.h"
#include "common/row_end.h"

#define NEUTRAL_CHROMA 0x808000

/// Gives the pixels that share chroma its mean, rounded half up.
FUNCTION Patch average_chroma(Patch patch, FrameLayout frame) {
  if (!frame.chroma_shift_x) return patch;
  Patch sums;
  FOR_EACH_ROW (r) {
    const Lanes chroma = byte_of(patch.row[r], 1) | (patch.row[r] & 0xff0000);
    sums.row[r] = even_lanes(chroma) + odd_lanes(chroma);
  }
  FOR_EACH_ROW (r) {
    const Lanes means = (sums.row[r] + (frame.chroma_shift_y ? sums.row[r ^ 1] : sums.row[r]) + 0x20002) >> 2;
    patch.row[r] = (patch.row[r] & (OPAQUE | 255)) | (means & 255) << 8 | (means & 0xff0000);
  }
  return patch;
}

/// Each pair of pixels' two chroma samples in turn.
FUNCTION Lanes interleave_chroma(Lanes pixels, FrameLayout frame) {
  const int u_lane = frame.second.offset < frame.third.offset ? 0 : 1;
  return pick((lane_index() & 1) == u_lane, byte_of(pixels, 1), byte_of(pixels, 2));
}

FUNCTION void store_planar(GLOBAL uchar* data, FrameLayout frame, int x, int y, Lanes pixels) {
  const int column = x >> frame.chroma_shift_x, row = y >> frame.chroma_shift_y;
  GLOBAL uchar* u = data + word_offset(frame.second, column, row);
  GLOBAL uchar* v = data + word_offset(frame.third, column, row);
  store_bytes(data + word_offset(frame.first, x, y), pixels);
  if (frame.alpha_kind == ALPHA_STORED) store_bytes(data + word_offset(frame.alpha, x, y), pixels >> 24);
  if (!frame.chroma_shift_x) {
    store_bytes(u, pixels >> 8);
    store_bytes(v, pixels >> 16);
  } else if (!(y & frame.chroma_shift_y)) {
    store_even_bytes(u, pixels >> 8);
    store_even_bytes(v, pixels >> 16);
  }
}

FUNCTION void store_semi_planar(GLOBAL uchar* data, FrameLayout frame, int x, int y, Lanes pixels) {
  store_bytes(data + word_offset(frame.first, x, y), pixels);
  if (!(y & frame.chroma_shift_y))
    store_bytes(data + word_offset(frame.second, x, y >> frame.chroma_shift_y),
                interleave_chroma(pixels, frame));
}

FUNCTION void store_packed_422(GLOBAL uchar* data, FrameLayout frame, int x, int y, Lanes pixels) {
  const int luma_shift = 8 * (frame.first.offset & 1);
  const Lanes pairs = (pixels & 255) << luma_shift | interleave_chroma(pixels, frame) << (8 - luma_shift);
  store_shorts(data + word_offset(frame.first, 2 * x, y), pairs, frame.rows_aligned);
}

FUNCTION void store_span(GLOBAL uchar* data, FrameLayout frame, const int access, int x, int y,
                         Lanes pixels) {
  switch (access) {
    case ACCESS_GRAY: return store_bytes(data + word_offset(frame.first, x, y), pixels);
    case ACCESS_PLANAR:
      if (MAY_MEET(ACCESS_PLANAR)) return store_planar(data, frame, x, y, pixels);
    case ACCESS_SEMI_PLANAR:
      if (MAY_MEET(ACCESS_SEMI_PLANAR)) return store_semi_planar(data, frame, x, y, pixels);
    case ACCESS_PACKED_422:
      if (MAY_MEET(ACCESS_PACKED_422)) return store_packed_422(data, frame, x, y, pixels);
    case ACCESS_TRIPLES:
      if (MAY_MEET(ACCESS_TRIPLES))
        return store_triples(data + word_offset(frame.first, 3 * x, y),
                             permute_bytes(pixels, frame.store_selector));
    default:
      store_words(data + word_offset(frame.first, 4 * x, y), permute_bytes(pixels, frame.store_selector),
                  frame.rows_aligned);
  }
}

/// A constant `access` may settle the colour model.
FUNCTION Lanes gray_pixels(Lanes levels, FrameLayout frame, const int access) {
  if (access == ACCESS_GRAY) return levels;
  const bool is_rgb = access == ACCESS_TRIPLES || (access != ACCESS_SEMI_PLANAR &&
                                                   access != ACCESS_PACKED_422 && frame.model == MODEL_RGB);
  return alpha_of(levels) | ((levels & 255) * (is_rgb ? 0x10101 : 1) + (is_rgb ? 0 : NEUTRAL_CHROMA));
}

/// Gives true, for store_in_words.
FUNCTION bool store_rows(GLOBAL uchar* data, FrameLayout frame, const int access, Place place, Patch patch,
                         const bool is_gray) {
  FOR_EACH_ROW (r) {
    const Lanes pixels = is_gray ? gray_pixels(patch.row[r], frame, access) : patch.row[r];
    if (place.y[0] + r < frame.height)
      store_span(data, frame, access, place.x, (place.y[0] & ~1) + r, pixels);
  }
  return true;
}

/// Gray pixels in planes of deep samples, with no alpha.
FUNCTION void store_deep_gray(GLOBAL uchar* data, FrameLayout frame, Place place, Patch levels) {
  const int type = frame.sample_type;
  const Lanes neutral = encode(1 << (bits_of(type) - 1), type);
  const bool is_halved = frame.access == ACCESS_DEEP + ACCESS_PLANAR && frame.chroma_shift_x;
  FOR_EACH_ROW_IN_TURN (y, levels, place, frame) {
    store_shorts(data + word_offset(frame.first, 2 * place.x, y),
                 encode(widen(levels.row[0] & 255, type, frame.limited_range, false), type),
                 frame.rows_aligned);
    if (!stores_chroma(frame, 0, y)) continue;
    const int row = y >> frame.chroma_shift_y;
    if (is_halved) {
      store_even_shorts(data + word_offset(frame.second, place.x, row), neutral);
      store_even_shorts(data + word_offset(frame.third, place.x, row), neutral);
    } else {  // In a semi-planar format these two are the same.
      store_shorts(data + word_offset(frame.second, 2 * place.x, row), neutral, false);
      store_shorts(data + word_offset(frame.third, 2 * place.x, row), neutral, false);
    }
  }
}

/// False, and nothing done, unless `access` has 8-bit vector stores.
FUNCTION bool store_in_words(GLOBAL uchar* data, FrameLayout frame, int access, Place place, Patch patch,
                             const bool is_gray) {
  switch (access) {
    case ACCESS_GRAY: return store_rows(data, frame, ACCESS_GRAY, place, patch, is_gray);
    case ACCESS_PLANAR:
      if (MAY_MEET(ACCESS_PLANAR)) return store_rows(data, frame, ACCESS_PLANAR, place, patch, is_gray);
    case ACCESS_SEMI_PLANAR:
      if (MAY_MEET(ACCESS_SEMI_PLANAR))
        return store_rows(data, frame, ACCESS_SEMI_PLANAR, place, patch, is_gray);
    case ACCESS_PACKED_422:
      if (MAY_MEET(ACCESS_PACKED_422))
        return store_rows(data, frame, ACCESS_PACKED_422, place, patch, is_gray);
    case ACCESS_TRIPLES:
      if (MAY_MEET(ACCESS_TRIPLES)) return store_rows(data, frame, ACCESS_TRIPLES, place, patch, is_gray);
    case ACCESS_QUADS: return store_rows(data, frame, ACCESS_QUADS, place, patch, is_gray);
    default: return false;
  }
}

FUNCTION void store_patch(GLOBAL uchar* data, FrameLayout frame, Place place, Patch patch,
                          const bool is_gray) {
  const int access = access_at(frame, place);
  if (MAY_BE_DEEP && is_gray && access >= ACCESS_DEEP + ACCESS_GRAY &&
      access <= ACCESS_DEEP + ACCESS_SEMI_PLANAR && frame.model != MODEL_RGB &&
      frame.alpha_kind == ALPHA_NONE) {
    store_deep_gray(data, frame, place, patch);
    return;
  }
  if (store_in_words(data, frame, access, place, patch, is_gray)) return;
  FOR_EACH_ROW (r) patch.row[r] = is_gray ? gray_pixels(patch.row[r], frame, ACCESS_ANY) : patch.row[r];
  if (is_row_end(frame, place)) {
    store_row_end(data, frame, place, patch);
  } else {
    store_any(data, frame, place, patch);
  }
}

/// For a frame that the host's has_whole_spans allows. It needs far fewer registers than store_patch.
FUNCTION void store_whole_patch(GLOBAL uchar* data, FrameLayout frame, Place place, Patch patch,
                                const bool is_gray) {
  store_in_words(data, frame, frame.access, place, patch, is_gray);
}

/// Pixels that are in the frame's own colours already.
FUNCTION void store_pixels(GLOBAL uchar* data, FrameLayout frame, Place place, Patch pixels) {
  store_patch(data, frame, place, average_chroma(pixels, frame), false);
}

/// Full-range gray levels, with their alpha.
FUNCTION void store_levels(GLOBAL uchar* data, FrameLayout frame, Place place, Patch levels) {
  if (frame.limited_range) {
    FOR_EACH_ROW (r) levels.row[r] = to_limited_range(levels.row[r] & 255) | alpha_of(levels.row[r]);
  }
  store_patch(data, frame, place, levels, true);
}
