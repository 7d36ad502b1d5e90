// Converts a frame's transfer and primaries with its format, and maps HDR's tones to SDR's.
#include "arguments/light.h"
#include "common/unit_rgb.h"

FUNCTION Reals on_piece(GLOBAL const int* curves, const int curve, Lanes piece, Reals x) {
  Reals slope, start;
  look_up_pairs(curves + 2 * CURVE_PIECES * curve, piece & (CURVE_PIECES - 1), &slope, &start);
  return fused(slope, x, start);
}

FUNCTION Reals light_of(GLOBAL const int* curves, Reals signal) {
  signal = saturated_lanes(signal);
  // This sum has three bits after the point.
  const Reals place = fused(signal, (Reals)(CURVE_PIECES - 1.0f), (Reals)(TWO_TO_23 / 8));
  return on_piece(curves, SIGNAL_TO_LIGHT, reals_to_bits(place) >> 3, signal);
}

/// Less light than the curve's darkest, or less than none, counts as that.
FUNCTION Reals by_octaves(GLOBAL const int* curves, const int curve, Reals light) {
  light = fmax(light, (Reals)(1.0f / (1 << -DARKEST_OCTAVE)));
  return on_piece(curves, curve, reals_to_bits(light) >> OCTAVE_PIECE_BIT, light);
}

FUNCTION Rgb scaled(Rgb color, Reals gain) {
  FOR_EACH_PART(c, 3) color.part[c] = times(color.part[c], gain);
  return color;
}

/// With BT.2100's weights.
FUNCTION Reals luminance(Rgb color) { return weighed(color, 0.2627f, 0.6780f, 0.0593f); }

FUNCTION Rgb relit(Rgb color, Relighting how, GLOBAL const int* curves) {
  FOR_EACH_PART(c, 3) color.part[c] = light_of(curves, color.part[c]);
  if (how.from_transfer == TRANSFER_HLG)
    color = scaled(color, by_octaves(curves, SCENE_GAIN, luminance(color)));
  Rgb mixed;
  FOR_EACH_PART(c, 3) mixed.part[c] = WEIGHED_BY_ROW(color, how.primaries, c);
  Reals key = fmax(fmax(mixed.part[0], mixed.part[1]), mixed.part[2]);
  if (how.to_transfer == TRANSFER_HLG) {
    FOR_EACH_PART(c, 3) mixed.part[c] = fmax(mixed.part[c], (Reals)0.0f);
    key = luminance(mixed);
  }
  mixed = scaled(mixed, by_octaves(curves, DISPLAY_GAIN, key));
  FOR_EACH_PART(c, 3) mixed.part[c] = by_octaves(curves, LIGHT_TO_SIGNAL, mixed.part[c]);
  return mixed;
}

FUNCTION void relight_spans(GLOBAL const uchar* source, FrameLayout from, GLOBAL uchar* target,
                            FrameLayout to, Relighting how, GLOBAL const int* curves, int left, int top) {
  FOR_EACH_DEEP_SPAN_FROM(place, to, left, top) {
    const DeepSpan span = load_deep(source, from, place);
    const Rgb color = relit(to_unit_rgb(span, how.to_rgb, from.model == MODEL_RGB), how, curves);
    store_deep(target, to, &place, from_unit_rgb(color, span.part[3], how.from_rgb, how.alpha_gain, to));
  }
}

KERNEL relight(GLOBAL const uchar* source, FrameLayout from, GLOBAL uchar* target, FrameLayout to,
               Relighting how, GLOBAL const int* curves) {
  const int left = first_across(SPAN), top = 2 * thread_y();
  if (has_traits(from, P010_TRAITS) && has_traits(to, NV12_TRAITS)) {
    relight_spans(source, known_as(from, P010_TRAITS), target, known_as(to, NV12_TRAITS), how, curves, left,
                  top);
  } else {
    relight_spans(source, from, target, to, how, curves, left, top);
  }
}
