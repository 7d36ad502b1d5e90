// A cell is four times the magnitude, plus the direction. Three rows of them stay in registers. See ridges.h.
#pragma once

FUNCTION Lanes describe_gradient(Gradient gradient, bool squared) {
  const Lanes magnitude = magnitude_of(gradient, squared), direction = direction_of(gradient);
  return magnitude * 4 + direction;
}

FUNCTION void describe_strip(LOCAL int* cells, GLOBAL const uchar* levels, CannyPlanes planes, bool squared,
                             int x, int top, const int radius) {
  const Lanes columns = x + lane_index(), inside = pick((columns >= 0) & (columns < planes.width), -1, 0);
  SobelWalk walk;
  start_walk(&walk, levels, planes, x, top, radius);
  UNROLL_ON_NVIDIA(3)
  for (int row = 0; row < GRADIENT_ROWS / STRIPS; ++row) {
    const int y = top + row;
    store_aligned_words(cells + row * GRADIENT_COLUMNS,
                        describe_gradient(step_down_to(&walk, planes, y, radius), squared) & inside &
                            (y >= 0 && y < planes.height ? -1 : 0));
  }
}

FUNCTION Magnitudes magnitudes_at(LOCAL const int* cells) {
  const Lanes centre = load_aligned_words(cells);
  Magnitudes row;
  row.left = shift_in_left(cells[-1], centre) >> 2;
  row.centre = centre >> 2;
  row.right = shift_in_right(centre, cells[SPAN]) >> 2;
  row.direction = centre & 3;
  return row;
}

FUNCTION RidgeColumns ridges_of_strip(LOCAL const int* cells, bool squared, Thresholds thresholds) {
  Magnitudes up = magnitudes_at(cells), row = magnitudes_at(cells + GRADIENT_COLUMNS);
  Lanes candidates = 0, strong = 0;
  UNROLL_ON_NVIDIA(8)
  for (int y = 0; y < BLOCK_HEIGHT / STRIPS; ++y) {
    const Magnitudes down = magnitudes_at(cells + (y + 2) * GRADIENT_COLUMNS);
    if (!every(row.centre <= thresholds.low)) {
      candidates |= pick(row.centre > max(ridge_limit(up, row, down), (Lanes)thresholds.low), 2 << y, 0);
      strong |= pick(row.centre > thresholds.high, 2 << y, 0);
    }
    up = row;
    row = down;
  }
  const RidgeColumns found = {candidates, strong};
  return found;
}
