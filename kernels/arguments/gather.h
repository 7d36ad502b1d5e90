#pragma once

/// An array of any strides. Sample `c` of pixel (x, y) is at byte `y * row + x * column + c * channel` from
/// the first.
typedef struct {
  unsigned first;
  int row;
  int column;
  int channel;
} ArraySteps;

/// Planes that each hold `channels` of the array's, in rows of whole words.
typedef struct {
  int channels;
  int sample_bytes;
  int row_bytes;
  int height;
  int planes;
  unsigned stride;
  unsigned plane_step;
} GatheredRows;
