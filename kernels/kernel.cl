// Runs a user's function on each pixel. Before this file the host defines the two formats' traits and
// KEEPS_PREVIOUS. After it come the user's text, and `shaded`.
#ifndef SOURCE_TRAITS  // Alone, it copies RGBA.
#define SOURCE_TRAITS ACCESS_QUADS, SAMPLE_8, MODEL_RGB, ALPHA_STORED, 0, 0, 0x3210, 0x3210, 4, 4
#define TARGET_TRAITS SOURCE_TRAITS
#define KEEPS_PREVIOUS 1
#define IS_ALONE
#endif

#include "kernel/vocabulary.h"

FUNCTION user_float4 shaded(user_Frame frame, int x, int y);
#ifdef IS_ALONE
FUNCTION user_float4 shaded(user_Frame frame, int x, int y) { return user_pixel(frame, x, y); }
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
  return samples_of(&colors, to, from_rgb);
}

/// Past the frame's end, the last column repeats.
FUNCTION DeepSpan shade_any_span(user_Frame frame, int x, int y, FrameLayout to, RealMatrix from_rgb) {
  ColorSpan colors;
  KEEP_LOOP for (int i = 0; i < SPAN; ++i) colors.color[i] = shaded(frame, min(x + i, to.width - 1), y);
  return samples_of(&colors, to, from_rgb);
}

FUNCTION void store_block(GLOBAL uchar* data, FrameLayout layout, DeepPlace place, const DeepSpan* spans) {
  store_deep(data, layout, &place, spans[0]);
  place = next_deep_place(place, layout);
  store_deep(data, layout, &place, spans[1]);
}

/// Two spans, the lower first. All their loads come before any store.
FUNCTION void shade_whole_block(user_Frame frame, int x, int top, GLOBAL uchar* target, FrameLayout to,
                                RealMatrix from_rgb, GLOBAL uchar* kept) {
  const DeepPlace lower = {x, top + 1};
  DeepSpan inputs[2], outputs[2];
#if KEEPS_PREVIOUS
  inputs[0] = load_deep(frame.now.data, frame.now.layout, lower);
  inputs[1] = load_deep(frame.now.data, frame.now.layout, next_deep_place(lower, to));
#endif
  UNROLL
  for (int r = 0; r < 2; ++r) outputs[r] = shade_whole_span(frame, x, top + 1 - r, to, from_rgb);
  if (KEEPS_PREVIOUS) store_block(kept, frame.before_layout, lower, inputs);
  store_block(target, to, lower, outputs);
}

/// `before` has the last frame, and `kept` gets this one. Both have `history_layout`.
KERNEL shade_frame(GLOBAL const uchar* source, FrameLayout source_layout, RealMatrix to_rgb,
                   GLOBAL uchar* target, FrameLayout target_layout, RealMatrix from_rgb,
                   GLOBAL const uchar* before, GLOBAL uchar* kept, FrameLayout history_layout,
                   Shading shading) {
  STARTS_EARLY;  // Only so that NVRTC, which gets this text as it is, has the next line.
  await_earlier_kernels();
  const bool reads_words = source_layout.access != ACCESS_ANY,
             writes_words = target_layout.access != ACCESS_ANY;
  // Copies, since on PoCL a group's threads would see each other's changes to an argument.
  const FrameLayout to = with_traits(target_layout, TARGET_TRAITS);
  FrameLayout from = with_traits(source_layout, SOURCE_TRAITS);
  FrameLayout history = with_traits(history_layout, SOURCE_TRAITS);
  from.width = history.width = to.width;  // So they are, and the compiler now knows it.
  // A text may index these by a variable, which Mesa 22 allows only in a copy.
  float parameters[SHADING_PARAMETERS];
  UNROLL
  for (int i = 0; i < SHADING_PARAMETERS; ++i) parameters[i] = shading.parameter[i];
  const user_Frame frame = {
      to.width, to.height, shading.index, shading.time, parameters, {source, from, to_rgb}, before, history};

  const int x = first_across(SPAN), top = 2 * thread_y();
  if (!IS_CPU_SHAPE && writes_words && (reads_words || !KEEPS_PREVIOUS) && x + SPAN <= to.width &&
      top + 2 <= to.height) {
    shade_whole_block(frame, x, top, target, to, from_rgb, kept);
    return;
  }
  FOR_EACH_DEEP_SPAN(place, to) {
    if (IS_CPU_SHAPE && writes_words && place.x + SPAN <= to.width) {
      store_deep(target, to, &place, shade_whole_span(frame, place.x, place.y, to, from_rgb));
    } else {
      store_deep(target, sample_by_sample(to), &place, shade_any_span(frame, place.x, place.y, to, from_rgb));
    }
  }
#if KEEPS_PREVIOUS
  FOR_EACH_DEEP_SPAN(place, to) {
    if (IS_CPU_SHAPE && reads_words && place.x + SPAN <= to.width) {
      store_deep(kept, history, &place, load_deep(source, from, place));
    } else {
      store_deep(kept, sample_by_sample(history), &place, load_deep(source, sample_by_sample(from), place));
    }
  }
#endif
}
