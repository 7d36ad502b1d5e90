// Indices outside a frame.
#pragma once

#include "common/portable.h"

/// Reflects about the first and the last index, without repeating them.
FUNCTION int reflect(int index, int size) {
  if (size == 1) return 0;
  while (index < 0 || index >= size) index = index < 0 ? -index : 2 * (size - 1) - index;
  return index;
}

/// As reflect, without a branch, for an index less than `size` outside. Any other gives some index inside.
FUNCTION int reflect_once(int index, int size) {
  const int ahead = max(index, -index);
  return max(min(ahead, 2 * (size - 1) - ahead), 0);
}

/// The column that is `i` steps into the `radius` columns left of the frame, and then those right of it.
FUNCTION int column_outside(int i, int radius, int width) { return i < radius ? -1 - i : width + i - radius; }
