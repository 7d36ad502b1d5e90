// All that a user's text may name. Functions are macros, so that a variable may have the same name.
#pragma once

#include "kernel/feedback.h"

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
} user_Frame;

/// Of any number, an int on the same side of the frame.
OVERLOADED int coordinate(int value) { return value; }
OVERLOADED int coordinate(uint value) { return min(value, 65536u); }
OVERLOADED int coordinate(long value) { return value < 0 ? 0 : value > 65536 ? 65536 : value; }
OVERLOADED int coordinate(unsigned long value) { return value > 65536 ? 65536 : value; }
OVERLOADED int coordinate(float value) { return fmin(fmax(value, 0.0f), 65536.0f); }

#define user_pixel(frame, x, y) pixel_of((frame).now, coordinate(x), coordinate(y))

#if HAS_PREVIOUS
FUNCTION user_float4 previous_of(user_Frame frame, int x, int y) {
  frame.now.data = frame.before;
  frame.now.layout = frame.before_layout;
  return pixel_of(frame.now, x, y);
}
#define user_previous(frame, x, y) previous_of(frame, coordinate(x), coordinate(y))
#endif

#if HAS_FEEDBACK
#define user_feedback(frame, x, y) feedback_of((frame).returned, (frame).now, coordinate(x), coordinate(y))
#endif

OVERLOADED float mixed(float a, float b, float share) { return a + (b - a) * share; }
OVERLOADED user_float4 mixed(user_float4 a, user_float4 b, user_float4 share) { return a + (b - a) * share; }
#define user_mix(a, b, share) mixed(a, b, share)

OVERLOADED float limited(float value, float low, float high) { return fmin(fmax(value, low), high); }
OVERLOADED user_float4 limited(user_float4 value, user_float4 low, user_float4 high) {
  return user_rgba(limited(value.x, low.x, high.x), limited(value.y, low.y, high.y),
                   limited(value.z, low.z, high.z), limited(value.w, low.w, high.w));
}
#define user_clamp(value, low, high) limited(value, low, high)

FUNCTION user_float4 sample_of(Picture picture, float x, float y) {
  x = limited(x, 0.0f, (float)(picture.layout.width - 1));
  y = limited(y, 0.0f, (float)(picture.layout.height - 1));
  const int left = x, top = y;
  const user_float4 across = x - left, down = y - top;
  return mixed(mixed(pixel_of(picture, left, top), pixel_of(picture, left + 1, top), across),
               mixed(pixel_of(picture, left, top + 1), pixel_of(picture, left + 1, top + 1), across), down);
}
#define user_sample(frame, x, y) sample_of((frame).now, (float)(x), (float)(y))

/// The weights of every other filter's luma.
FUNCTION float luma_of(user_float4 color) {
  return color.x * (9798 / 32768.0f) + color.y * (19235 / 32768.0f) + color.z * (3735 / 32768.0f);
}
#define user_luma(color) luma_of(color)

#define user_atan2(y, x) atan2((float)(y), (float)(x))
#define user_cos(value) cos((float)(value))
#define user_exp(value) exp((float)(value))
#define user_fabs(value) fabs((float)(value))
#define user_floor(value) floor((float)(value))
#define user_fmax(a, b) fmax((float)(a), (float)(b))
#define user_fmin(a, b) fmin((float)(a), (float)(b))
#define user_log(value) log((float)(value))
#define user_pow(base, exponent) pow((float)(base), (float)(exponent))
#define user_sin(value) sin((float)(value))
#define user_sqrt(value) sqrt((float)(value))

/// These three give an int for ints.
#define OF_INTS_OR_FLOATS(name, of_ints, of_floats)                   \
  OVERLOADED int name(int a, int b) { return of_ints(a, b); }         \
  OVERLOADED float name(float a, float b) { return of_floats(a, b); } \
  OVERLOADED float name(int a, float b) { return of_floats(a, b); }   \
  OVERLOADED float name(float a, int b) { return of_floats(a, b); }
OF_INTS_OR_FLOATS(least, min, user_fmin)
OF_INTS_OR_FLOATS(most, max, user_fmax)
OVERLOADED int magnitude(int value) { return max(value, -value); }
OVERLOADED float magnitude(float value) { return fabs(value); }
#define user_min(a, b) least(a, b)
#define user_max(a, b) most(a, b)
#define user_abs(value) magnitude(value)
