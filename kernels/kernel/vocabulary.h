// All that a user's text may name.
#pragma once

#include "kernel/feedback.h"
#include "kernel/guards.h"
#include "kernel/lanes_nearby.h"

typedef struct {
  int user_width;
  int user_height;
  int user_index;
  float user_time;
  const float* user_p;
  Picture now;
  GLOBAL const uchar* before;
  FrameLayout before_layout;
  Feedback returned;
  Nearby nearby;
} user_Frame;

#define OF_ONE(name) \
  FUNCTION float known_##name(float value) { return name(value); }
#define OF_TWO(name) \
  FUNCTION float known_##name(float a, float b) { return name(a, b); }
OF_ONE(cos)
OF_ONE(exp)
OF_ONE(fabs)
OF_ONE(floor)
OF_ONE(log)
OF_ONE(round)
OF_ONE(sin)
OF_ONE(sqrt)
OF_TWO(atan2)
OF_TWO(fmax)
OF_TWO(fmin)
OF_TWO(pow)

#define WHOLE_LIMITS(A, B)                                                   \
  OVERLOADED COMMON_TYPE(A, B) known_min(A a, B b) { return a < b ? a : b; } \
  OVERLOADED COMMON_TYPE(A, B) known_max(A a, B b) { return a < b ? b : a; }
#define REAL_LIMITS(A, B)                                           \
  OVERLOADED float known_min(A a, B b) { return known_fmin(a, b); } \
  OVERLOADED float known_max(A a, B b) { return known_fmax(a, b); }
FOR_WHOLE_PAIRS(WHOLE_LIMITS)
FOR_REAL_PAIRS(REAL_LIMITS)
OVERLOADED int known_abs(int value) { return max(value, -value); }
OVERLOADED float known_abs(float value) { return fabs(value); }

OVERLOADED float known_mix(float a, float b, float share) { return a + (b - a) * share; }
OVERLOADED user_float4 known_mix(user_float4 a, user_float4 b, user_float4 share) {
  return a + (b - a) * share;
}

OVERLOADED float known_clamp(float value, float low, float high) { return fmin(fmax(value, low), high); }
OVERLOADED user_float4 known_clamp(user_float4 value, user_float4 low, user_float4 high) {
  return known_rgba(known_clamp(value.x, low.x, high.x), known_clamp(value.y, low.y, high.y),
                    known_clamp(value.z, low.z, high.z), known_clamp(value.w, low.w, high.w));
}

OVERLOADED float known_dot(float a, float b) { return a * b; }
OVERLOADED float known_dot(user_float4 a, user_float4 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// Below 1, also just below a whole number.
FUNCTION float known_fract(float value) { return fmin(value - floor(value), 0x1.fffffep-1f); }
FUNCTION float known_step(float edge, float value) { return value < edge ? 0.0f : 1.0f; }
FUNCTION float known_smoothstep(float low, float high, float value) {
  const float share = known_clamp((value - low) / (high - low), 0.0f, 1.0f);
  return share * share * (3 - 2 * share);
}

/// The weights of every other filter's luma.
FUNCTION float known_luma(user_float4 color) {
  return color.x * (9798 / 32768.0f) + color.y * (19235 / 32768.0f) + color.z * (3735 / 32768.0f);
}

FUNCTION user_float4 known_sample(user_Frame frame, float x, float y) {
  const Picture picture = frame.now;
  x = known_clamp(x, 0.0f, (float)(picture.layout.width - 1));
  y = known_clamp(y, 0.0f, (float)(picture.layout.height - 1));
  const int left = x, top = y;
  const user_float4 across = x - left, down = y - top;
  return known_mix(known_mix(pixel_of(picture, left, top), pixel_of(picture, left + 1, top), across),
                   known_mix(pixel_of(picture, left, top + 1), pixel_of(picture, left + 1, top + 1), across),
                   down);
}

/// Of any number, an int on the same side of the frame.
OVERLOADED int inner_coordinate(int value) { return value; }
OVERLOADED int inner_coordinate(uint value) { return min(value, 65536u); }
OVERLOADED int inner_coordinate(long value) { return value < 0 ? 0 : value > 65536 ? 65536 : value; }
OVERLOADED int inner_coordinate(unsigned long value) { return value > 65536 ? 65536 : value; }
OVERLOADED int inner_coordinate(float value) { return known_clamp(value, 0.0f, 65536.0f); }

FUNCTION user_float4 known_pixel(user_Frame frame, int x, int y) {
  return pixel_near(frame.now, frame.nearby, x, y);
}
#define known_pixel(frame, x, y) known_pixel(frame, inner_coordinate(x), inner_coordinate(y))

#if HAS_PREVIOUS
FUNCTION user_float4 known_previous(user_Frame frame, int x, int y) {
  frame.now.data = frame.before;
  frame.now.layout = frame.before_layout;
  return pixel_of(frame.now, x, y);
}
#define known_previous(frame, x, y) known_previous(frame, inner_coordinate(x), inner_coordinate(y))
#endif

#if HAS_FEEDBACK
FUNCTION user_float4 known_feedback(user_Frame frame, int x, int y) {
  return feedback_of(frame.returned, frame.now, x, y);
}
#define known_feedback(frame, x, y) known_feedback(frame, inner_coordinate(x), inner_coordinate(y))
#endif
