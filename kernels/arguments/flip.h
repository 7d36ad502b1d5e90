#pragma once

/// A quarter turn moves tiles of TURN_TILE elements across, and TURN_TILE times `rows_per_element` down.
enum { TURN_TILE = 32 };

typedef struct {
  int reverse_columns;  ///< Of the source; for a quarter turn, before it is transposed.
  int reverse_rows;
  unsigned selector;  ///< For permute_bytes: reverses the pixels within an element.

  // A mirrored row that ends inside a word then moves by slide_words.
  int shift;
  int moved_bits;

  // A quarter turn builds each target element from this many source rows: 1, 2 or 4. From 2 rows, it takes
  // one of two neighbouring `picked_bits` from each, and averages their `averaged_bits`.
  int rows_per_element;
  int picked_bits;
  int averaged_bits;
  int sample_type;  ///< Of those that are averaged. A deep one has the element to itself.
} Flipping;
