#pragma once

#include "arguments/alpha.h"

enum { BORDER_FILL, BORDER_CLAMP, BORDER_WRAP, BORDER_MIRROR };

/// The rows that a thread of the buffer kernel takes, in each shape.
enum { CPU_RESAMPLED_ROWS = 16, GPU_RESAMPLED_ROWS = 1 };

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

/// A warping has any of these, but a sensor only behind a lens.
enum { WARP_NONE = 0, WARP_PERSPECTIVE = 1, WARP_LENS = 2, WARP_SENSOR = 4 };

/// A tilted sensor's depth on the optical axis.
enum { SENSOR_DEPTH = 1 << 24 };

/// The thin prism and the tilt, which few calibrations have.
typedef struct {
  float s1;
  float s2;
  float s3;
  float s4;
  float depth_per_x;
  float depth_per_y;
  float y_per_x;
} Sensor;

/// A lens's table has pairs of floats: its radial factor at a squared radius `s`, and the slope to the next.
/// The bits of the float `1 + s`, less those of 1 and the lowest LENS_STEP_BITS, are the index.
enum { LENS_STEP_BITS = 14, LENS_OCTAVES = 32, LENS_ENTRIES = (LENS_OCTAVES << (23 - LENS_STEP_BITS)) + 2 };

/// What follows the projections where a map is not affine. They then each have a scale of their own.
typedef struct {
  int kind;
  Projection depth;  ///< The other two are divided by it. It is positive in front of the horizon.
  float to_lens_x;   ///< From those quotients to the lens's plane.
  float to_lens_y;
  float last_square;  ///< Of the radius at which the lens turns back.
  float p1;           ///< The tangential coefficients.
  float p2;
  Sensor sensor;
  float scale_x;  ///< From the quotients, or from the lens, to 1/256 of a source sample.
  float scale_y;
  float offset_x;
  float offset_y;
} Warping;

/// An element holds up to four 8-bit samples, or one deep sample.
typedef struct {
  Projection source_x;
  Projection source_y;
  Warping warping;
  int taps;  ///< Along each axis: 1 is nearest, 2 bilinear, 4 Catmull-Rom.
  int border;
  int sample_type;
  int fill;         ///< An element, with a deep sample as its plain value.
  int forced_bits;  ///< Set in every element that is written: an `x` byte.
  int alpha_bits;   ///< Of an element, if they weight its other bytes.
  int black;        ///< The element where alpha comes out 0.
} Resampling;

/// An alpha that is not in the elements of the colours which it weights.
typedef struct {
  Alphas from;
  Alphas to;
  int fill;
} AlphaApart;
