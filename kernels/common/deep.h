// Pixels at their own depth, in any format. Where 8 bits are enough, load.h and store.h are faster.
//
//   FOR_EACH_DEEP_SPAN (place, to) store_deep(target, to, &place, load_deep(source, from, place));
#pragma once

#include "common/load.h"
#include "common/store.h"

/// SPAN pixels of one row as plain values: R, G, B, A or Y, U, V, A. Gray has only the first and the last.
typedef struct {
  Lanes part[4];
} DeepSpan;

/// A thread takes two rows, the lower first, and leaves that one's chroma here. Past the frame's end, the
/// last row and column repeat.
typedef struct {
  int x;
  int y;
  bool is_upper;
  Lanes chroma_below[2];
} DeepPlace;

#define FOR_EACH_PART(c, parts) \
  UNROLL                        \
  for (int c = 0; c < (parts); ++c)

FUNCTION void to_next_deep_place(DeepPlace* place, FrameLayout frame) {
  if (place->is_upper) place->x = next_across(place->x, SPAN, frame.width);
  place->y = place->is_upper ? min(place->y + 1, frame.height - 1) : place->y & ~1;
  place->is_upper = !place->is_upper;
}

/// Launcher::over_deep_spans is the launch that goes with it.
#define FOR_EACH_DEEP_SPAN(place, frame) \
  FOR_EACH_DEEP_SPAN_FROM(place, frame, first_across(SPAN), 2 * thread_y())
#define FOR_EACH_DEEP_SPAN_FROM(place, frame, left, top)                             \
  KEEP_LOOP for (DeepPlace place = {(top) < (frame).height ? (left) : (frame).width, \
                                    min((top) + 1, (frame).height - 1)};             \
                 place.x < (frame).width; to_next_deep_place(&place, frame))

FUNCTION DeepSpan parts_of(Lanes pixels) {
  DeepSpan span;
  FOR_EACH_PART(c, 4) span.part[c] = byte_of(pixels, c);
  return span;
}

/// The pixels at a row's ends repeat beyond it. Through load_part, this would cost some kernels 15 registers.
FUNCTION DeepSpan load_deep_any(GLOBAL const uchar* data, FrameLayout frame, int x, int y) {
  DeepSpan span;
  FOR_EACH_PART(c, 4) {
    span.part[c] = largest_sample(frame.sample_type);
    if (!has_part(frame, c)) continue;
    int samples[SPAN];
    UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) samples[i] =
        load_plain(data + part_offset(frame, c, max(min(x + i, frame.width - 1), 0), y), frame.sample_type);
    span.part[c] = to_lanes(samples);
  }
  return span;
}

/// Two-byte samples as they are stored, under unspecified bytes.
FUNCTION DeepSpan load_two_byte_span(GLOBAL const uchar* data, FrameLayout frame, int x, int y) {
  const int access = frame.access - ACCESS_DEEP;
  const bool aligned = WIDE_ACCESS_IS_FREE || frame.rows_aligned,
             u_first = frame.second.offset < frame.third.offset;
  DeepSpan span = parts_of(0);
  if (access == ACCESS_QUADS) {
    GLOBAL const uchar* at = data + part_offset(frame, 0, x, y) - 2 * (frame.load_selector & 3);
    const Lanes left = load_words(at, aligned), right = load_words(at + 4 * SPAN, aligned);
    FOR_EACH_PART(c, 4) {
      const int index = frame.load_selector >> 4 * c;
      span.part[c] = (index & 2 ? odds_of(left, right) : evens_of(left, right)) >> 16 * (index & 1);
    }
    return span;
  }
  Lanes chroma = 0;
  if (access == ACCESS_PACKED_422) {
    const int luma_shift = 8 * (frame.first.offset & 2);
    const Lanes words = load_words(data + word_offset(frame.first, 4 * x, y), aligned);
    span.part[0] = words >> luma_shift;
    chroma = words >> (16 - luma_shift);
  } else {
    span.part[0] = load_shorts(data + part_offset(frame, 0, x, y), aligned);
  }
  if (access == ACCESS_SEMI_PLANAR) chroma = load_shorts(data + (part_offset(frame, 1, x, y) & ~3u), false);
  span.part[1] = u_first ? even_lanes(chroma) : odd_lanes(chroma);
  span.part[2] = u_first ? odd_lanes(chroma) : even_lanes(chroma);
  if (access != ACCESS_PLANAR) return span;
  FOR_EACH_PART(c, 4) {
    if (c == 0 || !has_part(frame, c)) continue;
    GLOBAL const uchar* at = data + part_offset(frame, c, x, y);
    span.part[c] = c < 3 && frame.chroma_shift_x ? load_shorts_twice(at) : load_shorts(at, false);
  }
  return span;
}

/// Pixels as they are stored, with chroma repeated. Without alpha they are opaque.
FUNCTION DeepSpan load_deep(GLOBAL const uchar* data, FrameLayout frame, DeepPlace place) {
  if (frame.access == ACCESS_ANY || place.x + SPAN > frame.width)
    return load_deep_any(data, frame, place.x, place.y);
  if (!MAY_BE_DEEP || frame.access < ACCESS_DEEP)
    return parts_of(
        load_span(data, frame, frame.access, WIDE_ACCESS_IS_FREE || frame.rows_aligned, place.x, place.y));
  const int type = frame.sample_type;
  DeepSpan span = parts_of(0);
  if (frame.model == MODEL_GRAY) {
    span.part[0] = decode(load_shorts(data + part_offset(frame, 0, place.x, place.y),
                                      WIDE_ACCESS_IS_FREE || frame.rows_aligned),
                          type);
    span.part[3] = largest_sample(type);
    return span;
  }
  span = load_two_byte_span(data, frame, place.x, place.y);
  if (type & SAMPLE_BIG) {
    FOR_EACH_PART(c, 3) span.part[c] = decode(span.part[c], type | SAMPLE_BIG);
  } else {
    FOR_EACH_PART(c, 3) span.part[c] = decode(span.part[c], type & ~SAMPLE_BIG);
  }
  span.part[3] = frame.alpha_kind == ALPHA_STORED ? decode(span.part[3], type) : (Lanes)largest_sample(type);
  return span;
}

FUNCTION Lanes weigh_deep(Weighing weighing, DeepSpan rgb) {
  // The weights of the plain mean, which have no bias, are exact only up to 8 bits.
  if (weighing.bias == 0) return (rgb.part[0] + rgb.part[1] + rgb.part[2]) / 3;
  return (rgb.part[0] * weighing.red + rgb.part[1] * weighing.green + rgb.part[2] * weighing.blue +
          weighing.bias) >>
         15;
}

FUNCTION DeepSpan convert_deep_span(DeepSpan span, DeepMatrix matrix) {
  if (matrix.is_identity) return span;
  const int shift = DEEP_SUM_BITS - matrix.to_bits, largest = (1 << matrix.to_bits) - 1;
  FOR_EACH_PART(c, 4) span.part[c] <<= DEEP_INPUT_BITS - matrix.from_bits;
  DeepSpan result = parts_of(0);
  FOR_EACH_PART(c, 3) {
    if (c == 1 && matrix.is_to_gray) break;
    const MatrixRow row = matrix.row[c];
    Lanes sum = high_products(span.part[0], row.first) + row.bias;
    if (row.second != 0) sum += high_products(span.part[1], row.second);
    if (row.third != 0) sum += high_products(span.part[2], row.third);
    result.part[c] = bounded(sum >> shift, 0, largest);
  }
  result.part[3] =
      min((high_products(span.part[3], matrix.alpha_weight) + (1 << (shift - 1))) >> shift, (Lanes)largest);
  return result;
}

FUNCTION void store_two_byte_span(GLOBAL uchar* data, FrameLayout frame, int x, int y, DeepSpan stored) {
  const int access = frame.access - ACCESS_DEEP;
  if (access == ACCESS_QUADS) {
    Lanes low = 0, high = 0;
    FOR_EACH_PART(c, 4) {
      const int index = frame.load_selector >> 4 * c;
      const Lanes placed = stored.part[c] << 16 * (index & 1);
      low |= placed & (index & 2 ? 0 : -1);
      high |= placed & (index & 2 ? -1 : 0);
    }
    GLOBAL uchar* at = data + part_offset(frame, 0, x, y) - 2 * (frame.load_selector & 3);
    FOR_EACH_PART(part, 2) store_words(at + 4 * SPAN * part, zipped(low, high, part), frame.rows_aligned);
    return;
  }
  const int u_lane = frame.second.offset < frame.third.offset ? 0 : 1;
  const Lanes chroma = pick((lane_index() & 1) == u_lane, stored.part[1], stored.part[2]);
  if (access == ACCESS_PACKED_422) {
    const int luma_shift = 8 * (frame.first.offset & 2);
    store_words(data + word_offset(frame.first, 4 * x, y),
                stored.part[0] << luma_shift | chroma << (16 - luma_shift), frame.rows_aligned);
    return;
  }
  store_shorts(data + part_offset(frame, 0, x, y), stored.part[0], frame.rows_aligned);
  if (frame.alpha_kind == ALPHA_STORED)
    store_shorts(data + part_offset(frame, 3, x, y), stored.part[3], false);
  if (!stores_chroma(frame, 0, y)) return;
  if (access == ACCESS_SEMI_PLANAR) {
    store_shorts(data + (part_offset(frame, 1, x, y) & ~3u), chroma, false);
    return;
  }
  FOR_EACH_PART(c, 2) {
    GLOBAL uchar* at = data + part_offset(frame, 1 + c, x, y);
    if (frame.chroma_shift_x) {
      store_even_shorts(at, stored.part[1 + c]);
    } else {
      store_shorts(at, stored.part[1 + c], false);
    }
  }
}

/// Pixels that are in the frame's own colours and depth already. Shared chroma is their mean, rounded half
/// up.
FUNCTION void store_deep(GLOBAL uchar* data, FrameLayout frame, DeepPlace* place, DeepSpan span) {
  if (frame.chroma_shift_x) {
    FOR_EACH_PART(c, 2) {
      const Lanes sums = even_lanes(span.part[1 + c]) + odd_lanes(span.part[1 + c]);
      span.part[1 + c] =
          (sums + (place->is_upper && frame.chroma_shift_y ? place->chroma_below[c] : sums) + 2) >> 2;
      place->chroma_below[c] = sums;
    }
  }
  if (!place->is_upper && !(place->y & 1)) return;  // An odd height's last row comes twice.
  if (frame.alpha_kind != ALPHA_STORED) span.part[3] = 255;
  if (frame.access == ACCESS_ANY || place->x + SPAN > frame.width) {
    // Unrolled, this rare way would cost every kernel up to 16 registers.
    KEEP_LOOP for (int c = 0; c < 4; ++c) {
      store_part(data, frame, c, place->x, place->y, frame.width - place->x,
                 encode(span.part[0], frame.sample_type));
      FOR_EACH_PART(i, 3) span.part[i] = span.part[i + 1];
    }
  } else if (!MAY_BE_DEEP || frame.access < ACCESS_DEEP) {
    store_span(data, frame, frame.access, place->x, place->y,
               span.part[0] | span.part[1] << 8 | span.part[2] << 16 | span.part[3] << 24);
  } else {
    FOR_EACH_PART(c, 4) span.part[c] = encode(span.part[c], frame.sample_type);
    store_two_byte_span(data, frame, place->x, place->y, span);
  }
}

/// `ink`, whose alpha has no part in it, over the span with an opacity of 0..255, rounded to nearest.
FUNCTION DeepSpan blend_deep(DeepSpan span, DeepColor ink, Lanes opacity) {
  FOR_EACH_PART(c, 3) span.part[c] = (span.part[c] * (255 - opacity) + ink.part[c] * opacity + 127) / 255;
  return span;
}

/// Common formats, for a copy of a kernel's body that has their traits as constants.
#define NV12_TRAITS ACCESS_SEMI_PLANAR, SAMPLE_8, MODEL_YUV, ALPHA_NONE, 1
#define P010_TRAITS ACCESS_DEEP + ACCESS_SEMI_PLANAR, 10 | SAMPLE_HIGH, MODEL_YUV, ALPHA_NONE, 1
#define RGBA_TRAITS ACCESS_QUADS, SAMPLE_8, MODEL_RGB, ALPHA_STORED, 0
#define RGBX_TRAITS ACCESS_QUADS, SAMPLE_8, MODEL_RGB, ALPHA_FILLER, 0

FUNCTION bool has_traits(FrameLayout frame, int access, int sample_type, int model, int alpha_kind,
                         int shift) {
  return SPECIALISES && frame.access == access && frame.sample_type == sample_type && frame.model == model &&
         frame.alpha_kind == alpha_kind && frame.chroma_shift_y == shift;
}

FUNCTION FrameLayout known_as(FrameLayout frame, int access, int sample_type, int model, int alpha_kind,
                              int shift) {
  frame.access = access;
  frame.sample_type = sample_type;
  frame.model = model;
  frame.alpha_kind = alpha_kind;
  frame.chroma_shift_x = frame.chroma_shift_y = shift;
  return frame;
}
