// Runs a user's function on each pixel. Before this file the host defines the two formats' traits,
// HAS_PREVIOUS and HAS_FEEDBACK. After it come the user's text, and `shaded`.
#ifndef SOURCE_TRAITS  // Alone, it copies RGBA.
#define SOURCE_TRAITS ACCESS_QUADS, SAMPLE_8, MODEL_RGB, ALPHA_STORED, 0, 0, 0x3210, 0x3210, 4, 4
#define TARGET_TRAITS SOURCE_TRAITS
#define HAS_PREVIOUS 1
#define HAS_FEEDBACK 1
#define IS_ALONE
#endif

#ifdef CPU_SHAPE  // Without AVX-512, Clang would warn of each function that takes Lanes.
#pragma clang diagnostic ignored "-Wpsabi"
#endif

#include "kernel/vocabulary.h"

FUNCTION user_float4 shaded(user_Frame frame, int x, int y);
#ifdef IS_ALONE
FUNCTION user_float4 shaded(user_Frame frame, int x, int y) { return known_pixel(frame, x, y); }
#endif

#ifdef HAS_THREAD_GROUPS

/// Unrolled and with no store between them, neighbours share their loads, and the loads overlap.
FUNCTION DeepSpan shade_whole_span(user_Frame frame, int x, int y, FrameLayout to, RealMatrix from_rgb) {
  ColorSpan colors;
  UNROLL
  for (int i = 0; i < SPAN; ++i) colors.color[i] = shaded(frame, x + i, y);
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
  to_next_deep_place(&place, to);
  store_deep(target, to, &place, spans[1]);
}

FUNCTION void shade_rows(user_Frame frame, int x, int top, GLOBAL uchar* target, FrameLayout to,
                         bool writes_words, RealMatrix from_rgb) {
  if (writes_words && x + SPAN <= to.width && top + 2 <= to.height) {
    shade_whole_block(frame, x, top, target, to, from_rgb);
    return;
  }
  FOR_EACH_DEEP_SPAN_FROM(place, to, x, top)
  store_deep(target, sample_by_sample(to), &place, shade_any_span(frame, place.x, place.y, to, from_rgb));
}

#else

FUNCTION user_float4 shade_among(user_Frame frame, const user_float4* converted, int x, int y) {
  const Nearby nearby = {converted, x, y};
  frame.nearby = nearby;
  return shaded(frame, x, y);
}

/// Both rows of a strip, whose last column repeats to the end of its span.
FUNCTION void shade_strip(user_float4 (*made)[STRIP_COLUMNS], user_Frame frame, int left, int top) {
  user_float4 converted[NEARBY_ROWS][NEARBY_COLUMNS] __attribute__((aligned(64)));
  convert_nearby(converted, frame.now, left, top);
  const int columns = min(frame.user_width - left, (int)STRIP_COLUMNS);
  KEEP_LOOP for (int r = 0; r < 2; ++r) {
    if (top + r == frame.user_height) break;
    user_float4* row = made[r];
    const user_float4* own = converted[NEARBY_REACH + r] + NEARBY_LEAD;
    int i = 0;
    // With no store between them, four pixels share their work.
    KEEP_LOOP for (; i + GPU_SPAN <= columns; i += GPU_SPAN) {
      user_float4 group[GPU_SPAN];
      UNROLL
      for (int j = 0; j < GPU_SPAN; ++j) group[j] = shade_among(frame, own + i + j, left + i + j, top + r);
      UNROLL
      for (int j = 0; j < GPU_SPAN; ++j) row[i + j] = group[j];
    }
    KEEP_LOOP for (; i < rounded_up(columns, SPAN); ++i) row[i] =
        i < columns ? shade_among(frame, own + i, left + i, top + r) : row[i - 1];
  }
}

FUNCTION void shade_rows(user_Frame frame, int x, int top, GLOBAL uchar* target, FrameLayout to,
                         bool writes_words, RealMatrix from_rgb) {
  user_float4 made[2][STRIP_COLUMNS];
  FOR_EACH_DEEP_SPAN_FROM(place, to, x, top) {
    if (!place.is_upper && place.x % STRIP_COLUMNS == 0) shade_strip(made, frame, place.x, top);
    const ColorSpan* colors = (const ColorSpan*)(made[place.y & 1] + place.x % STRIP_COLUMNS);
    if (HAS_FEEDBACK) keep_feedback(frame.returned, place.x, place.y, colors);
    FrameLayout layout = to;
    layout.access = writes_words ? to.access : ACCESS_ANY;
    store_deep(target, layout, &place, samples_of(colors, to, from_rgb));
  }
}

#endif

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

  shade_rows(frame, first_across(SPAN), 2 * thread_y(), target, to, writes_words, from_rgb);
}
