#pragma once

enum { PACKING_BITS = 20, PACKING_HALF = 1 << (PACKING_BITS - 1) };

/// Three or four samples that share a word, from the lowest field up.
typedef struct {
  int fields;
  int shift[4];
  int largest[4];
  int gain[4];  ///< From a field to a sample or the reverse, with PACKING_BITS after the point.
} BitPacking;
