#pragma once

enum { BORDER_FILL, BORDER_CLAMP, BORDER_WRAP, BORDER_MIRROR };

/// The rows that a thread of the buffer kernel takes, in each shape.
enum { CPU_ROTATE_ROWS = 16, GPU_ROTATE_ROWS = 1 };

enum { POSITION_BITS = 12, FINE_BITS = 14 };

/// One source coordinate of target sample (x, y), with POSITION_BITS after the point:
/// `origin + x per_x + y per_y + ((x fine_per_x + y fine_per_y) >> FINE_BITS)`.
typedef struct {
  int origin;
  int per_x;
  int per_y;
  int fine_per_x;
  int fine_per_y;
} Projection;

/// An element holds up to four 8-bit samples, or one deep sample.
typedef struct {
  Projection source_x;
  Projection source_y;
  int taps;  ///< Along each axis: 1 is nearest, 2 bilinear, 4 Catmull-Rom.
  int border;
  int sample_type;
  int fill;         ///< An element, with a deep sample as its plain value.
  int forced_bits;  ///< Set in every element that is written: an `x` byte.
} Resampling;
