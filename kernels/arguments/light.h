#pragma once

#include "arguments/frame.h"

/// Four curves, each of so many straight pieces. A piece is two floats: a slope, and its value at 0.
enum { CURVE_PIECES = 512 };
/// In that order. Light is in units of SDR's white.
enum {
  SIGNAL_TO_LIGHT,  ///< Its piece is the signal times CURVE_PIECES - 1, rounded down.
  /// The others have 16 pieces to an octave of light, from 2^DARKEST_OCTAVE up. A float's bits from
  /// OCTAVE_PIECE_BIT, modulo CURVE_PIECES, number them.
  SCENE_GAIN,    ///< From HLG's scene to a display, by luminance.
  DISPLAY_GAIN,  ///< To SDR by the largest of red, green and blue; to HLG's scene by luminance.
  LIGHT_TO_SIGNAL
};
enum { DARKEST_OCTAVE = -25, OCTAVE_PIECE_BIT = 19 };

enum { TRANSFER_SDR, TRANSFER_PQ, TRANSFER_HLG };

typedef struct {
  RealMatrix to_rgb;
  RealMatrix from_rgb;
  float alpha_gain;
  int from_transfer;
  int to_transfer;
  float primaries[9];  ///< From one set to the other, row by row.
} Relighting;
