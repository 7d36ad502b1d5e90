// Sorting networks on the halves of chunks. A compiler drops the comparisons whose results are not used.
#pragma once

#include "common/lanes_chunks.h"

FUNCTION void order(Chunk* values, const int low, const int high) {
  const Chunk least = lesser(values[low], values[high]);
  values[high] = greater(values[low], values[high]);
  values[low] = least;
}

FUNCTION void sort_3(Chunk* values) {
  order(values, 0, 1);
  order(values, 1, 2);
  order(values, 0, 1);
}

FUNCTION void sort_5(Chunk* values) {
  order(values, 0, 1);
  order(values, 3, 4);
  order(values, 2, 4);
  order(values, 2, 3);
  order(values, 0, 3);
  order(values, 0, 2);
  order(values, 1, 4);
  order(values, 1, 3);
  order(values, 1, 2);
}

FUNCTION Chunk middle_of(Chunk a, Chunk b, Chunk c) {
  return greater(lesser(a, b), lesser(greater(a, b), c));
}

// Batcher's merges of two sorted lists of the same length, whose entries are `step` apart.

/// Completes a merge of lists of `length`, from the merges of their even and of their odd entries.
FUNCTION void weave(Chunk* merged, const Chunk* evens, const Chunk* odds, const int length) {
  merged[0] = evens[0];
  UNROLL
  for (int i = 1; i < length; ++i) {
    merged[2 * i - 1] = lesser(odds[i - 1], evens[i]);
    merged[2 * i] = greater(odds[i - 1], evens[i]);
  }
  merged[2 * length - 1] = length % 2 != 0 ? evens[length] : odds[length - 1];
}

FUNCTION void merge_1(Chunk* merged, const Chunk* a, const Chunk* b) {
  merged[0] = lesser(*a, *b);
  merged[1] = greater(*a, *b);
}

FUNCTION void merge_2(Chunk* merged, const Chunk* a, const Chunk* b, const int step) {
  Chunk evens[2], odds[2];
  merge_1(evens, a, b);
  merge_1(odds, a + step, b + step);
  weave(merged, evens, odds, 2);
}

FUNCTION void merge_5(Chunk* merged, const Chunk* a, const Chunk* b, const int step) {
  Chunk outer[4], middle[2], evens[6], odds[4];
  merge_2(outer, a, b, 4 * step);
  merge_1(middle, a + 2 * step, b + 2 * step);
  weave(evens, outer, middle, 3);
  merge_2(odds, a + step, b + step, 2 * step);
  weave(merged, evens, odds, 5);
}

FUNCTION void merge_10(Chunk* merged, const Chunk* a, const Chunk* b) {
  Chunk evens[10], odds[10];
  merge_5(evens, a, b, 2);
  merge_5(odds, a + 1, b + 1, 2);
  weave(merged, evens, odds, 10);
}

/// Of 25, as two sorted lists.
FUNCTION Chunk median_of(const Chunk* twenty, const Chunk* five) {
  Chunk median = twenty[12];
  UNROLL
  for (int i = 0; i < 5; ++i) median = lesser(median, greater(twenty[11 - i], five[i]));
  return median;
}
