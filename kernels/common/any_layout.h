// Pixels in any layout, depth and place, a component at a time. In a patch, deep samples are rounded to 8
// bits.
#pragma once

#include "common/patch.h"
#include "common/samples.h"

FUNCTION uint sample_offset(Component component, int x, int y) {
  return component.offset + y * component.stride + x * component.step;
}

FUNCTION Component component_at(FrameLayout frame, int c) {
  return c == 0 ? frame.first : c == 1 ? frame.second : c == 2 ? frame.third : frame.alpha;
}

FUNCTION bool has_part(FrameLayout frame, int c) {
  return c == 0 || (c == 3 ? frame.alpha_kind == ALPHA_STORED : frame.model != MODEL_GRAY);
}

/// Of pixels that share chroma, the top left one stores it.
FUNCTION bool stores_chroma(FrameLayout frame, int x, int y) {
  return frame.model != MODEL_GRAY && !(x & frame.chroma_shift_x) && !(y & frame.chroma_shift_y);
}

FUNCTION bool is_shared_part(int c) { return c == 1 || c == 2; }

/// Where the sample of pixel (x, y) is.
FUNCTION uint part_offset(FrameLayout frame, int c, int x, int y) {
  return sample_offset(component_at(frame, c), is_shared_part(c) ? x >> frame.chroma_shift_x : x,
                       is_shared_part(c) ? y >> frame.chroma_shift_y : y);
}

/// The byte that is so far into a row for each lane.
FUNCTION Lanes gather_bytes(GLOBAL const uchar* row, Lanes offsets) {
  int each[SPAN];
  from_lanes(offsets, each);
  UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) each[i] = row[(uint)each[i]];
  return to_lanes(each);
}

/// One component of the span from pixel (x, y), as it is stored. The samples at a row's ends repeat beyond
/// it.
FUNCTION Lanes load_part(GLOBAL const uchar* data, FrameLayout frame, int c, int x, int y) {
  const Lanes columns = bounded(x + lane_index(), 0, frame.width - 1);
  const Lanes offsets =
      (columns >> (is_shared_part(c) ? frame.chroma_shift_x : 0)) * (int)component_at(frame, c).step;
  GLOBAL const uchar* row = data + part_offset(frame, c, 0, y);
  const Lanes first = gather_bytes(row, offsets);
  return is_deep(frame.sample_type) ? first | gather_bytes(row + 1, offsets) << 8 : first;
}

/// The reverse, for those of the first `count` lanes that have a sample of their own. A filler counts.
FUNCTION void store_part(GLOBAL uchar* data, FrameLayout frame, int c, int x, int y, int count,
                         Lanes stored) {
  if (is_shared_part(c) ? !stores_chroma(frame, 0, y) : c == 3 && frame.alpha_kind == ALPHA_NONE) return;
  const int shift = is_shared_part(c) ? frame.chroma_shift_x : 0, step = component_at(frame, c).step;
  const uint first = part_offset(frame, c, x, y);
  int each[SPAN];
  from_lanes(stored, each);
  UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) {
    if (i > 0 && (i >= count || (i & shift))) continue;
    data[first + (i >> shift) * step] = each[i];
    if (is_deep(frame.sample_type)) data[first + (i >> shift) * step + 1] = each[i] >> 8;
  }
}

/// A whole span's deep samples, from a plane of their own or of pairs.
FUNCTION Lanes load_from_deep_plane(GLOBAL const uchar* data, FrameLayout frame, int c, int x, int y) {
  const uint offset = part_offset(frame, c, x, y), step = component_at(frame, c).step;
  if (step == 2 && is_shared_part(c) && frame.chroma_shift_x) return load_shorts_twice(data + offset);
  const Lanes samples = load_shorts(data + (offset & ~3u), false);
  return step == 2 ? samples : offset & 2 ? odd_lanes(samples) : even_lanes(samples);
}

FUNCTION Patch load_any(GLOBAL const uchar* data, FrameLayout frame, Place place) {
  const int type = frame.sample_type, access = access_at(frame, place) - ACCESS_DEEP;
  const bool in_planes = MAY_BE_DEEP && (access == ACCESS_PLANAR || access == ACCESS_SEMI_PLANAR);
  Patch patch;
  FOR_EACH_ROW (r) patch.row[r] = has_part(frame, 3) ? 0 : OPAQUE;
  KEEP_LOOP for (int c = 0; c < 4 && has_part(frame, c); ++c) {
    // The rows take turns at the patch's top, since unrolled they would cost every kernel their registers.
    KEEP_LOOP for (int turn = 0; turn < ROWS; ++turn) {
      int y = place.y[0];
      FOR_EACH_ROW (r) y = r == turn ? place.y[r] : y;
      const Lanes stored = in_planes ? load_from_deep_plane(data, frame, c, place.x, y)
                                     : load_part(data, frame, c, place.x, y);
      const Lanes pixels = patch.row[0] | narrow(decode(stored, type), type, frame.limited_range && c < 3)
                                              << 8 * c;
      // Not by min, which Oclgrind does not fold, and then refuses the kernel.
      FOR_EACH_ROW (r) patch.row[r] = r + 1 < ROWS ? patch.row[(r + 1) % ROWS] : pixels;
    }
  }
  return patch;
}

FUNCTION void store_any(GLOBAL uchar* data, FrameLayout frame, Place place, Patch pixels) {
  const int type = frame.sample_type, rows = min(frame.height - place.y[0], (int)ROWS);
  KEEP_LOOP for (int c = 0; c < (frame.model == MODEL_GRAY ? 1 : 4); ++c) {
    KEEP_LOOP for (int row = 0; row < rows; ++row) {
      Lanes values = pixels.row[0];
      FOR_EACH_ROW (r) values = r == row ? pixels.row[r] : values;
      values = byte_of(values, c) | (has_part(frame, c) ? 0 : 255);
      const bool is_chroma = frame.model == MODEL_YUV && is_shared_part(c);
      if (is_deep(type)) values = encode(widen(values, type, frame.limited_range && c < 3, is_chroma), type);
      store_part(data, frame, c, place.x, place.y[0] + row, frame.width - place.x, values);
    }
  }
}
