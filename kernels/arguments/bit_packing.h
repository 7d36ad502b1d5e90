#pragma once

/// Samples that share a word: three of 8 bits or fewer in two bytes, or up to four of 10 in four.
typedef struct {
  int fields;
  int bits[4];  ///< From the lowest field up.
  int row_samples;
} BitPacking;
