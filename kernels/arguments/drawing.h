#pragma once

#include "arguments/frame.h"
#include "arguments/tile_lists.h"

enum { MARK_BOX, MARK_TEXT, MARK_PICTURE };

/// A text's bitmap has a byte of coverage for each pixel, and a picture's an ARGB word.
typedef struct {
  Bounds bounds;  ///< Inside the frame.
  Bounds hole;    ///< Of a box.
  int kind;
  int origin;   ///< The element of the sheet that pixel (0, 0) of the frame would have.
  int pitch;    ///< In elements.
  int opacity;  ///< Of a box, up to 255.
  DeepColor color;
  DeepColor letters;
} Mark;
