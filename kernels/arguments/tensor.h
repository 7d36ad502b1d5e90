#pragma once

#include "arguments/frame.h"
#include "arguments/tile_lists.h"

/// The rows of pixels that one thread makes.
enum { TENSOR_BAND = 4 };

/// One picture of a batch.
typedef struct {
  Bounds picture;  ///< The rest is filled.
  FrameLayout from;
  DeepMatrix matrix;  ///< To RGB or gray: of 8 bits for bytes, and otherwise of 16.
} TensorItem;

/// Arrays are in the order of the tensor's channels.
typedef struct {
  int width;
  int height;
  int channels;
  int value_bytes;  ///< 1 is a level, 2 a half and 4 a float.
  int is_planar;
  int is_reversed;
  int has_wide_stores;  ///< Each row of a plane starts on a multiple of four values.
  int fill[3];
  float gain[3];
  float offset[3];
} TensorLayout;

/// The rows of one column that a thread cuts from a box.
enum { CUT_BAND = 16 };

/// Pixel `i` of a box's picture lies at `start + i * ratio` among its samples, and is made of those within
/// `reach`.
typedef struct {
  float start;
  float ratio;
  float reach;
  float inverse_reach;
  int last;
} BoxAxis;

/// One component of a box, or two that are laid out alike.
typedef struct {
  unsigned offset[2];
  unsigned stride;
  int step;
  BoxAxis across;
  BoxAxis down;
} BoxSamples;

typedef struct {
  Bounds picture;  ///< The rest is filled.
  int slot;
  unsigned distance_low;  ///< From the slot's buffer to its own, where addresses can be subtracted.
  unsigned distance_high;
  BoxSamples first;
  BoxSamples others;  ///< Gray's step is 0.
  DeepMatrix matrix;  ///< From samples with 8 bits after the point.
} TensorBox;
