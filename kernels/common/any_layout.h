// Patches in any layout, depth and place, a component at a time. Deep samples are rounded to 8 bits and
// widened again here.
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

/// One component of a patch.
typedef struct {
  uint rows[ROWS];
  uint step;
  int shift_x;
  int shift_y;
} PatchSamples;

FUNCTION PatchSamples samples_at(FrameLayout frame, int c, Place place) {
  const Component component = component_at(frame, c);
  PatchSamples at;
  at.step = component.step;
  at.shift_x = c == 1 || c == 2 ? frame.chroma_shift_x : 0;
  at.shift_y = c == 1 || c == 2 ? frame.chroma_shift_y : 0;
  FOR_EACH_ROW (r) at.rows[r] = sample_offset(component, 0, place.y[r] >> at.shift_y);
  return at;
}

FUNCTION int parts_with(FrameLayout frame, bool has_fourth) {
  return frame.model == MODEL_GRAY ? 1 : has_fourth ? 4 : 3;
}

/// The byte that is so far into a row for each lane.
FUNCTION Lanes gather_bytes(GLOBAL const uchar* row, Lanes offsets) {
  int each[SPAN];
  from_lanes(offsets, each);
  UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) each[i] = row[(uint)each[i]];
  return to_lanes(each);
}

/// A whole span's deep samples, from a plane of their own or of pairs.
FUNCTION Lanes load_from_deep_plane(GLOBAL const uchar* data, uint offset, PatchSamples at) {
  if (at.step == 2 && at.shift_x) return load_shorts_twice(data + offset);
  const Lanes samples = load_shorts(data + (offset & ~3u), false);
  return at.step == 2 ? samples : offset & 2 ? odd_lanes(samples) : even_lanes(samples);
}

FUNCTION Patch load_any(GLOBAL const uchar* data, FrameLayout frame, Place place) {
  const bool has_alpha = frame.alpha_kind == ALPHA_STORED;
  const Lanes columns = min(place.x + lane_index(), (Lanes)(frame.width - 1));
  const int type = frame.sample_type, access = access_at(frame, place) - ACCESS_DEEP;
  Patch patch;
  FOR_EACH_ROW (r) patch.row[r] = has_alpha ? 0 : OPAQUE;
  KEEP_LOOP for (int c = 0; c < parts_with(frame, has_alpha); ++c) {
    const PatchSamples at = samples_at(frame, c, place);
    const Lanes offsets = (columns >> at.shift_x) * (int)at.step;
    // The rows take turns at the patch's top, since unrolled they would cost every kernel their registers.
    KEEP_LOOP for (int turn = 0; turn < ROWS; ++turn) {
      uint row = at.rows[0];
      FOR_EACH_ROW (r) row = r == turn ? at.rows[r] : row;
      Lanes stored;
      if (access == ACCESS_PLANAR || access == ACCESS_SEMI_PLANAR) {
        stored = load_from_deep_plane(data, row + (place.x >> at.shift_x) * at.step, at);
      } else {
        stored = gather_bytes(data + row, offsets);
        if (type != SAMPLE_8) stored |= gather_bytes(data + row + 1, offsets) << 8;
      }
      const Lanes pixels = patch.row[0] | narrow(decode(stored, type), type, frame.limited_range && c < 3)
                                              << 8 * c;
      // Not by min, which Oclgrind does not fold, and then refuses the kernel.
      FOR_EACH_ROW (r) patch.row[r] = r + 1 < ROWS ? patch.row[(r + 1) % ROWS] : pixels;
    }
  }
  return patch;
}

/// Stores the low byte of each of the first `count` lanes that has a sample of its own.
FUNCTION void scatter_bytes(GLOBAL uchar* first, PatchSamples at, int count, Lanes values) {
  int each[SPAN];
  from_lanes(values, each);
  UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) {
    if (i < count && !(i & at.shift_x)) first[(i >> at.shift_x) * at.step] = each[i];
  }
}

FUNCTION void store_any(GLOBAL uchar* data, FrameLayout frame, Place place, Patch pixels) {
  const int type = frame.sample_type, count = frame.width - place.x, rows = frame.height - place.y[0];
  KEEP_LOOP for (int c = 0; c < parts_with(frame, frame.alpha_kind != ALPHA_NONE); ++c) {
    const PatchSamples at = samples_at(frame, c, place);
    const int filler = has_part(frame, c) ? 0 : 255;
    GLOBAL uchar* column = data + (place.x >> at.shift_x) * at.step;
    KEEP_LOOP for (int turn = 0; turn < min(rows, (int)ROWS); turn += 1 + at.shift_y) {
      uint row = at.rows[0];
      Lanes values = pixels.row[0];
      FOR_EACH_ROW (r) {
        row = r == turn ? at.rows[r] : row;
        values = r == turn ? pixels.row[r] : values;
      }
      values = byte_of(values, c) | filler;
      if (type != SAMPLE_8) {
        const bool is_chroma = frame.model == MODEL_YUV && (c == 1 || c == 2);
        values = encode(widen(values, type, frame.limited_range && c < 3, is_chroma), type);
        scatter_bytes(column + row + 1, at, count, values >> 8);
      }
      scatter_bytes(column + row, at, count, values);
    }
  }
}
