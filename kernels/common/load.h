// Reads patches from a frame of any format.
#pragma once

#include "common/any_layout.h"
#include "common/lanes_yuv.h"
#include "common/patch.h"
#include "common/row_end.h"

FUNCTION Lanes load_planar(GLOBAL const uchar* data, FrameLayout frame, int x, int y) {
  const int column = x >> frame.chroma_shift_x, row = y >> frame.chroma_shift_y;
  GLOBAL const uchar* u = data + word_offset(frame.second, column, row);
  GLOBAL const uchar* v = data + word_offset(frame.third, column, row);
  Lanes pixels = load_bytes(data + word_offset(frame.first, x, y));
  if (frame.chroma_shift_x) {
    pixels |= load_bytes_twice(u) << 8 | load_bytes_twice(v) << 16;
  } else {
    pixels |= load_bytes(u) << 8 | load_bytes(v) << 16;
  }
  if (frame.alpha_kind != ALPHA_STORED) return pixels | OPAQUE;
  return pixels | load_bytes(data + word_offset(frame.alpha, x, y)) << 24;
}

FUNCTION Lanes load_span(GLOBAL const uchar* data, FrameLayout frame, const int access, const bool aligned,
                         int x, int y) {
  switch (access) {
    case ACCESS_GRAY: return load_bytes(data + word_offset(frame.first, x, y)) | OPAQUE;
    case ACCESS_PLANAR:
      if (MAY_MEET(ACCESS_PLANAR)) return load_planar(data, frame, x, y);
    case ACCESS_SEMI_PLANAR:
      if (MAY_MEET(ACCESS_SEMI_PLANAR))
        return load_semi_planar(data + word_offset(frame.first, x, y),
                                data + word_offset(frame.second, x, y >> frame.chroma_shift_y), frame);
    case ACCESS_PACKED_422:
      if (MAY_MEET(ACCESS_PACKED_422))
        return load_packed_422(data + word_offset(frame.first, 2 * x, y), frame, aligned);
    case ACCESS_TRIPLES:
      if (MAY_MEET(ACCESS_TRIPLES))
        return permute_bytes(load_triples(data + word_offset(frame.first, 3 * x, y)), frame.load_selector);
    default:
      return permute_bytes(load_words(data + word_offset(frame.first, 4 * x, y), aligned),
                           frame.load_selector);
  }
}

/// With `access` and `aligned` constant there is no branch between the rows, so their loads overlap.
FUNCTION Patch load_rows(GLOBAL const uchar* data, FrameLayout frame, const int access, const bool aligned,
                         Place place) {
  Patch patch;
  FOR_EACH_ROW (r) patch.row[r] = load_span(data, frame, access, aligned, place.x, place.y[r]);
  return patch;
}

FUNCTION Patch load_deep_gray(GLOBAL const uchar* data, FrameLayout frame, Place place) {
  Patch patch;
  FOR_EACH_ROW (r)
    patch.row[r] = load_shorts(data + word_offset(frame.first, 2 * place.x, place.y[r]), false);
  FOR_EACH_ROW (r)
    patch.row[r] =
        narrow(decode(patch.row[r], frame.sample_type), frame.sample_type, frame.limited_range) | OPAQUE;
  return patch;
}

FUNCTION Patch load_as(GLOBAL const uchar* data, FrameLayout frame, int access, Place place) {
  const bool aligned = WIDE_ACCESS_IS_FREE || frame.rows_aligned;
  switch (access) {
    case ACCESS_GRAY: return load_rows(data, frame, ACCESS_GRAY, true, place);
    case ACCESS_PLANAR:
      if (MAY_MEET(ACCESS_PLANAR)) return load_rows(data, frame, ACCESS_PLANAR, true, place);
    case ACCESS_SEMI_PLANAR:
      if (MAY_MEET(ACCESS_SEMI_PLANAR)) return load_rows(data, frame, ACCESS_SEMI_PLANAR, true, place);
    case ACCESS_TRIPLES:
      if (MAY_MEET(ACCESS_TRIPLES)) return load_rows(data, frame, ACCESS_TRIPLES, true, place);
    case ACCESS_PACKED_422:
      if (MAY_MEET(ACCESS_PACKED_422))
        return aligned ? load_rows(data, frame, ACCESS_PACKED_422, true, place)
                       : load_rows(data, frame, ACCESS_PACKED_422, false, place);
    case ACCESS_QUADS:
      return aligned ? load_rows(data, frame, ACCESS_QUADS, true, place)
                     : load_rows(data, frame, ACCESS_QUADS, false, place);
    case ACCESS_DEEP + ACCESS_GRAY:
      if (MAY_MEET(ACCESS_DEEP + ACCESS_GRAY)) return load_deep_gray(data, frame, place);
    default: return load_any(data, frame, place);
  }
}

/// Pixels as they are stored, with chroma repeated. Without alpha they are opaque.
FUNCTION Patch load_pixels(GLOBAL const uchar* data, FrameLayout frame, Place place) {
  FOR_EACH_ROW (r)  // The patch below, which a processor's thread comes to next.
    prefetch_byte(data, sample_offset(frame.first, place.x, place.y[0] + ROWS + r));
  const bool is_end = is_row_end(frame, place);
  // A plane's span is one word, which may be read whole.
  const Patch patch = is_end && frame.access >= ACCESS_PACKED_422
                          ? load_packed_end(data, frame, place)
                          : load_as(data, frame, is_end ? frame.access : access_at(frame, place), place);
  if (is_end) return with_last_column_repeated(patch, frame.width - place.x);
  return patch;
}

FUNCTION Patch to_levels(Patch patch, FrameLayout frame, Weighing weighing) {
  Patch levels;
  if (weighing.from_first && frame.limited_range) {
    FOR_EACH_ROW (r) levels.row[r] = to_full_range(patch.row[r] & 255) | alpha_of(patch.row[r]);
  } else if (weighing.from_first) {
    FOR_EACH_ROW (r) levels.row[r] = patch.row[r] & (OPAQUE | 255);
  } else {
    const Patch rgb = convert_patch(patch, weighing.to_rgb, frame.chroma_shift_x);
    FOR_EACH_ROW (r) levels.row[r] = weigh(weighing, rgb.row[r]) | alpha_of(rgb.row[r]);
  }
  return levels;
}

/// Full-range gray levels, with their alpha.
FUNCTION Patch load_levels(GLOBAL const uchar* data, FrameLayout frame, Weighing weighing, Place place) {
  return to_levels(load_pixels(data, frame, place), frame, weighing);
}
