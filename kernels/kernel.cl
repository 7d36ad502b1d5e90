// Runs a user's function on each pixel. Before this file the host defines the two formats' traits,
// HAS_PREVIOUS and HAS_FEEDBACK. After it come the user's text, and `shaded`.
#ifndef SOURCE_TRAITS  // Alone, it copies RGBA.
#define SOURCE_TRAITS ACCESS_QUADS, SAMPLE_8, MODEL_RGB, ALPHA_STORED, 0, 0, 0x3210, 0x3210, 4, 4
#define TARGET_TRAITS SOURCE_TRAITS
#define HAS_PREVIOUS 1
#define HAS_FEEDBACK 1
#define IS_ALONE
#endif

#include "kernel/vocabulary.h"

FUNCTION user_float4 shaded(user_Frame frame, int x, int y);
#ifdef IS_ALONE
FUNCTION user_float4 shaded(user_Frame frame, int x, int y) { return known_pixel(frame, x, y); }
#endif

/// Unrolled and with no store between them, neighbours share their loads, and the loads overlap.
FUNCTION DeepSpan shade_whole_span(user_Frame frame, int x, int y, FrameLayout to, RealMatrix from_rgb) {
  ColorSpan colors;
  KEEP_LOOP for (int first = 0; first < SPAN; first += GPU_SPAN) {
    user_float4 group[GPU_SPAN];
    UNROLL
    for (int i = 0; i < GPU_SPAN; ++i) group[i] = shaded(frame, x + first + i, y);
    UNROLL
    for (int i = 0; i < GPU_SPAN; ++i) colors.color[first + i] = group[i];
  }
  if (HAS_FEEDBACK) keep_feedback(frame.returned, x, y, &colors);
  return samples_of(&colors, to, from_rgb);
}

/// Past the frame's end, the last column repeats.
FUNCTION DeepSpan shade_any_span(user_Frame frame, int x, int y, FrameLayout to, RealMatrix from_rgb) {
  ColorSpan colors;
  KEEP_LOOP for (int i = 0; i < SPAN; ++i) colors.color[i] = shaded(frame, min(x + i, to.width - 1), y);
  if (HAS_FEEDBACK) keep_feedback(frame.returned, x, y, &colors);
  return samples_of(&colors, to, from_rgb);
}

/// Two spans, the lower first. All their loads come before the target's stores.
FUNCTION void shade_whole_block(user_Frame frame, int x, int top, GLOBAL uchar* target, FrameLayout to,
                                RealMatrix from_rgb) {
  DeepSpan spans[2];
  UNROLL
  for (int r = 0; r < 2; ++r) spans[r] = shade_whole_span(frame, x, top + 1 - r, to, from_rgb);
  DeepPlace place = {x, top + 1};
  store_deep(target, to, &place, spans[0]);
  place = next_deep_place(place, to);
  store_deep(target, to, &place, spans[1]);
}

/// `before` has the last frame, in the source's format.
KERNEL shade_frame(GLOBAL const uchar* source, FrameLayout source_layout, RealMatrix to_rgb,
                   GLOBAL uchar* target, FrameLayout target_layout, RealMatrix from_rgb,
                   GLOBAL const uchar* before, FrameLayout before_layout, GLOBAL const uint2* feedback,
                   GLOBAL uint2* next_feedback, Shading shading) {
  const bool writes_words = target_layout.access != ACCESS_ANY;
  // Copies, since on PoCL a group's threads would see each other's changes to an argument.
  const FrameLayout to = with_traits(target_layout, TARGET_TRAITS);
  FrameLayout from = with_traits(source_layout, SOURCE_TRAITS);
  FrameLayout history = with_traits(before_layout, SOURCE_TRAITS);
  // So they are, and the compiler now knows it.
  from.width = history.width = to.width;
  history.height = from.height;
  // A text may index these by a variable, which Mesa 22 allows only in a copy.
  float parameters[SHADING_PARAMETERS];
  UNROLL
  for (int i = 0; i < SHADING_PARAMETERS; ++i) parameters[i] = shading.parameter[i];
  const Feedback returned = {feedback, next_feedback, shading.feedback_pitch, shading.has_feedback != 0};
  const user_Frame frame = {to.width,     to.height,  shading.index,
                            shading.time, parameters, {source, from, to_rgb},
                            before,       history,    returned};

  const int x = first_across(SPAN), top = 2 * thread_y();
  if (!IS_CPU_SHAPE && writes_words && x + SPAN <= to.width && top + 2 <= to.height) {
    shade_whole_block(frame, x, top, target, to, from_rgb);
    return;
  }
  FOR_EACH_DEEP_SPAN(place, to) {
    if (IS_CPU_SHAPE && writes_words && place.x + SPAN <= to.width) {
      store_deep(target, to, &place, shade_whole_span(frame, place.x, place.y, to, from_rgb));
    } else {
      store_deep(target, sample_by_sample(to), &place, shade_any_span(frame, place.x, place.y, to, from_rgb));
    }
  }
}
