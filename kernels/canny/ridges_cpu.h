// A cell is the gradient itself, in two halves. Most spans have no magnitude above the low threshold, and
// never need a direction. See ridges.h.
#pragma once

FUNCTION void describe_strip(LOCAL int* cells, GLOBAL const uchar* levels, CannyPlanes planes, bool squared,
                             int x, int top, const int radius) {
  SobelWalk walk;
  start_walk(&walk, levels, planes, x, top, radius);
  KEEP_LOOP for (int row = 0; row < GRADIENT_ROWS; ++row) {
    const Gradient gradient = step_down_to(&walk, planes, top + row, radius);
    store_local_words(cells + row * GRADIENT_COLUMNS,
                      join_halves(to_shorts(gradient.x), to_shorts(gradient.y)));
  }
  if (x >= 0 && x + SPAN <= planes.width && top >= 0 && top + GRADIENT_ROWS <= planes.height) return;
  const Lanes columns = x + lane_index(), inside = pick((columns >= 0) & (columns < planes.width), -1, 0);
  KEEP_LOOP for (int y = top; y < top + GRADIENT_ROWS; ++y, cells += GRADIENT_COLUMNS)
      store_local_words(cells, load_local_words(cells) & inside & (y >= 0 && y < planes.height ? -1 : 0));
}

FUNCTION Gradient gradient_at(LOCAL const int* cells) {
  const Lanes halves = load_local_words(cells);
  const Gradient gradient = {halves << 16 >> 16, halves >> 16};
  return gradient;
}

FUNCTION Lanes magnitude_at(LOCAL const int* cells, const bool squared) {
  return squared ? sum_squared_halves(load_local_words(cells)) : magnitude_of(gradient_at(cells), false);
}

FUNCTION Magnitudes magnitudes_at(LOCAL const int* cells, const bool squared) {
  const Magnitudes row = {magnitude_at(cells - 1, squared), magnitude_at(cells, squared),
                          magnitude_at(cells + 1, squared), direction_of(gradient_at(cells))};
  return row;
}

FUNCTION RidgeColumns ridges_by_norm(LOCAL const int* cells, const bool squared, Thresholds thresholds) {
  // A list of the rows costs one wrong guess at a branch, where a test of each costs several.
  Lanes above_low = 0;
  UNROLL
  for (int y = 1; y <= BLOCK_HEIGHT; ++y)
    above_low |= pick(magnitude_at(cells + y * GRADIENT_COLUMNS, squared) > thresholds.low, 1 << y, 0);

  RidgeColumns found = {0, 0};
  for (uint rows = bits_of_any_lane(above_low); rows != 0; rows &= rows - 1) {
    const int bit = rows & -rows;
    LOCAL const int* own = cells + highest_bit(bit) * GRADIENT_COLUMNS;
    const Magnitudes row = magnitudes_at(own, squared);
    const Lanes limit = ridge_limit(magnitudes_at(own - GRADIENT_COLUMNS, squared), row,
                                    magnitudes_at(own + GRADIENT_COLUMNS, squared));
    found.candidates |= pick(row.centre > limit, bit, 0);
    found.strong |= pick(row.centre > thresholds.high, bit, 0);
  }
  found.candidates &= above_low;
  return found;
}

FUNCTION RidgeColumns ridges_of_strip(LOCAL const int* cells, bool squared, Thresholds thresholds) {
  if (squared) return ridges_by_norm(cells, true, thresholds);
  return ridges_by_norm(cells, false, thresholds);
}
