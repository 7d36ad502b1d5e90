#pragma once

enum { SHADING_PARAMETERS = 8 };

/// What a user's function is told of a frame.
typedef struct {
  int index;
  float time;
  int has_feedback;
  int feedback_pitch;  ///< In pixels.
  float parameter[SHADING_PARAMETERS];
} Shading;
