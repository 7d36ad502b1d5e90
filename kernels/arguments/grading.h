#pragma once

#include "arguments/frame.h"
#include "arguments/sample_grid.h"

/// After the point, of a place among a cube's points.
enum { CUBE_BITS = 15 };

/// A colour lies at `value * scale + offset` along each axis. With no points, there is no such table.
typedef struct {
  int points;
  float scale[3];
  float offset[3];
} LutAxes;

/// A table has pairs of words. First come a cube's points, red fastest, each with red, green and blue in 16
/// bits; and then as many again as a point past the last would reach. Then comes a curve for each channel,
/// with each point's value and its rise to the next as floats.
typedef struct {
  LutAxes curves;
  int first_curve;
  LutAxes cube;  ///< With CUBE_BITS.
  float least;   ///< What a cube's 0 stands for,
  float step;    ///< and one step of it, with CUBE_BITS.
} Lut;

typedef struct {
  RealMatrix to_rgb;
  int is_diagonal;  ///< Whether that only scales, and no `lift` follows it.
  float lift[3];
  Lut lut;
  float strength;
  RealMatrix from_rgb;
  float alpha_gain;
} Grading;

/// For 8-bit YUV in two or three planes, as words. Rows go in the order in which the samples are stored. Each
/// has a sample's own weight, and then that of the other chroma sample.
typedef struct {
  int planes;
  SampleGrid from[3];
  SampleGrid to[3];
  MatrixRow row[3];
} Balancing;
