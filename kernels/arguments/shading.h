#pragma once

/// Between a format's plain values and full-range RGB from 0 to 1. The weights are a matrix, row by row.
/// `zero` is black as the format has it, and is taken off first or added last.
typedef struct {
  float zero[3];
  float weight[9];
} RealMatrix;

enum { SHADING_PARAMETERS = 8 };

/// What a user's function is told of a frame.
typedef struct {
  int index;
  float time;
  int has_feedback;
  int feedback_pitch;  ///< In pixels.
  float parameter[SHADING_PARAMETERS];
} Shading;
