// One plane's worth of elements, for filters that move samples without knowing their meaning.
#pragma once

/// The layouts of elements that have vector loads and stores. ELEMENTS_ANY serves all the others.
enum { ELEMENTS_ANY, ELEMENTS_BYTES, ELEMENTS_SHORTS, ELEMENTS_TRIPLES, ELEMENTS_WORDS };

/// Byte b of element (x, y) is at `offset + y * stride + x * step + b * byte_step`.
typedef struct {
  int width;
  int height;
  int access;
  int bytes;  ///< 1 to 4.
  unsigned offset;
  unsigned stride;
  int step;
  int byte_step;
  int spare_bits;  ///< Of each row's last word, if the row ends inside it. They may be read, and must stay.
} SampleGrid;
