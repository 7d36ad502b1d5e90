// A patch is the SPAN x ROWS pixels that a thread reads, changes and writes at once.
#pragma once

#include "common/color.h"

#define ROWS (IS_CPU_SHAPE ? CPU_ROWS : GPU_ROWS)

typedef struct {
  Lanes row[ROWS];
} Patch;

/// Where a patch is. Past the frame's end it repeats the last row and column, which stores leave out.
typedef struct {
  int y[ROWS];  ///< First: x86 passes ints in pairs, and a row paired with `x` seems to change with it.
  int x;
} Place;

/// `x` is a multiple of SPAN and `y` is even.
FUNCTION Place place_at(int x, int y, int height) {
  Place place;
  place.x = x;
  UNROLL
  for (int r = 0; r < ROWS; ++r) place.y[r] = min(y + r, height - 1);
  return place;
}

#define FOR_EACH_ROW(r) \
  UNROLL                \
  for (int r = 0; r < ROWS; ++r)

FUNCTION Patch moved_up_a_row(Patch patch) {
  FOR_EACH_ROW (r) patch.row[r] = patch.row[r + 1 < ROWS ? r + 1 : r];
  return patch;
}

/// Visits the rows of a patch that are inside the frame, with each in turn at its top.
#define FOR_EACH_ROW_IN_TURN(row, pixels, place, frame)                                  \
  KEEP_LOOP for (int row = (place).y[0]; row < min((place).y[0] + ROWS, (frame).height); \
                 ++row, pixels = moved_up_a_row(pixels))

/// The frame's width, or 0 for a thread whose rows are below the frame.
#define width_for_thread(frame) (thread_y() * ROWS < (frame).height ? (frame).width : 0)

/// Visits this thread's patches of a frame. Launcher::over_patches is the launch that goes with it.
#define FOR_EACH_PATCH(place, frame)                                                  \
  for (Place place = place_at(first_across(SPAN), thread_y() * ROWS, (frame).height); \
       place.x < width_for_thread(frame); place.x = next_across(place.x, SPAN, width_for_thread(frame)))

/// `in_pairs` says that each two pixels have the same chroma, which saves a GPU work.
FUNCTION Patch convert_patch(Patch patch, ColorMatrix matrix, bool in_pairs) {
  if (matrix.is_identity) return patch;
  if (!IS_CPU_SHAPE && in_pairs) {
    FOR_EACH_ROW (r) patch.row[r] = apply_matrix(matrix, patch.row[r], even_lanes(patch.row[r]));
  } else {
    FOR_EACH_ROW (r) patch.row[r] = apply_matrix(matrix, patch.row[r], patch.row[r]);
  }
  return patch;
}

/// For values that were not loaded: the column after an odd width shares chroma with the last, and must
/// repeat it.
FUNCTION Lanes repeat_last_column(Lanes values, int x, int width) {
  return pick(x + lane_index() < width, values, even_lanes(values));
}

FUNCTION int access_at(FrameLayout frame, Place place) {
  return place.x + SPAN <= frame.width ? frame.access : ACCESS_ANY;
}

/// Where a run of whole pixels starts, whichever component comes first in it.
FUNCTION uint word_offset(Component component, int x_bytes, int y) {
  return (component.offset & ~3u) + y * component.stride + x_bytes;
}
