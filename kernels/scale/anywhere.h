#pragma once

#include "common/deep.h"

/// The span may begin at any column, also outside the picture.
FUNCTION DeepSpan load_anywhere(GLOBAL const uchar* data, FrameLayout from, int x, int y) {
  const bool is_aligned = (x & 3) == 0;
  if (x < 0 || (!is_aligned && from.access != ACCESS_QUADS)) return load_deep_any(data, from, x, y);
  const DeepPlace place = {x, y};
  from.rows_aligned = from.rows_aligned && is_aligned;
  return load_deep(data, from, place);
}
