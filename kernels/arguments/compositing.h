#pragma once

#include "arguments/frame.h"
#include "arguments/tile_lists.h"

/// Opacities and weights have so many bits after the point.
enum { OPACITY_BITS = 15, FULL_OPACITY = 1 << OPACITY_BITS };

/// A mask multiplies the opacity of the next picture.
enum { LAYER_PICTURE, LAYER_MASK, LAYER_BACKGROUND };
enum { BLEND_SOURCE, BLEND_OVER, BLEND_ADD };

typedef struct {
  Bounds bounds;  ///< Inside the frame.
  int kind;
  int blending;
  int gain;  ///< From alpha to an opacity with twice OPACITY_BITS.
  int slot;
  int left;  ///< Where the picture's own corner is.
  int top;
  FrameLayout from;
  DeepMatrix matrix;  ///< To the frame's colours, or to a mask's 8-bit gray.
} Layer;

/// Squares of 8 pixels take turns with two colours. Alpha is an opacity.
typedef struct {
  DeepColor even;
  DeepColor odd;
  DeepColor black;  ///< What a clear pixel shows.
} Backdrop;
