// Draws a histogram: filled curves over a grid, above a gray ramp and a scale, between two clipping lamps.
#define BY_FAMILY

#include "arguments/chart.h"
#include "common/load.h"
#include "common/store.h"

/// The levels at which a channel is clipped.
typedef struct {
  int low;
  int high;
} Ends;

FUNCTION Ends ends_of(int channel, int limited) {
  const Ends ends = {limited ? 16 : 0, !limited ? BINS - 1 : channel == 0 ? 235 : 240};
  return ends;
}

FUNCTION bool is_between(Ends ends, int level) { return level > ends.low && level < ends.high; }

/// Stretching limited-range levels leaves single bins empty; those take their neighbours' mean.
FUNCTION ulong without_gaps(GLOBAL const uint* bins, Ends ends, int level) {
  level = clamp(level, ends.low + 1, ends.high - 1);
  const bool is_gap = bins[level] == 0 && bins[level - 1] != 0 && bins[level + 1] != 0;
  return is_gap ? min(bins[level - 1], bins[level + 1]) : bins[level];
}

/// Counts pile up at the ends, so smoothing stays on its own side of them.
FUNCTION uint smoothed(GLOBAL const uint* bins, Ends ends, int level) {
  if (level < ends.low) {
    ends.high = ends.low;
    ends.low = 0;
  } else if (level > ends.high) {
    ends.low = ends.high;
    ends.high = BINS - 1;
  }
  if (!is_between(ends, level)) return bins[level];
  const ulong beside = without_gaps(bins, ends, level - 1) + without_gaps(bins, ends, level + 1);
  return (uint)((2 * without_gaps(bins, ends, level) + beside + 3) / 4);
}

/// log2(1 + count) in 1/256, with a parabola between powers of two.
FUNCTION uint logarithm(uint count) {
  const int whole = highest_bit(count + 1);
  const uint fraction = (uint)(((ulong)(count + 1) << 8) >> whole) & 255;
  return whole * 256 + fraction + fraction * (256 - fraction) * 87 / 65536;
}

/// One group scales the counts to heights. Clipped levels would flatten the rest if they set the scale.
KERNEL shape_curves(GLOBAL const uint* totals, int channels, int limited, int logarithmic,
                    GLOBAL int* curves) {
  GROUP_SHARED uint values[MAX_CHANNELS * BINS];
  GROUP_SHARED int tallest;
  if (member() == 0) tallest = 1;
  sync_group();
  FOR_EACH_IN_GROUP (i, channels * BINS) {
    const int level = i % BINS;
    const Ends ends = ends_of(i / BINS, limited);
    const uint count = smoothed(totals + i - level, ends, level);
    values[i] = logarithmic ? logarithm(count) : count;
    if (is_between(ends, level)) raise_in_group(&tallest, values[i]);
  }
  sync_group();
  FOR_EACH_IN_GROUP (i, channels * BINS) {
    curves[i / BINS * CURVE_PITCH + i % BINS] =
        (int)min((ulong)values[i] * FULL_HEIGHT / tallest, (ulong)FULL_HEIGHT);
  }
  FOR_EACH_IN_GROUP (c, channels) {
    const Ends ends = ends_of(c, limited);
    uint samples = 0, low = 0, high = 0;
    for (int level = 0; level < BINS; ++level) {
      const uint count = totals[c * BINS + level];
      samples += count;
      low += level <= ends.low ? count : 0;
      high += level >= ends.high ? count : 0;
    }
    curves[c * CURVE_PITCH + BINS] = low > samples / 100;
    curves[c * CURVE_PITCH + BINS + 1] = high > samples / 100;
  }
}

typedef struct {
  int left;
  int top;
  int width;
  int height;
  int black;  ///< The columns of the first channel's ends.
  int white;
} Plot;

FUNCTION Plot plot_of(Chart chart, int limited) {
  const bool has_room = chart.width >= 64 * chart.unit && chart.height >= 48 * chart.unit;
  const int unit = has_room ? chart.unit : 0;
  const Ends ends = ends_of(0, limited);
  Plot plot = {10 * unit, 8 * unit, chart.width - 20 * unit, chart.height - 32 * unit, 0, 0};
  plot.black = ends.low * plot.width / (BINS - 1);
  plot.white = ends.high * plot.width / (BINS - 1);
  return plot;
}

/// The curve's height at the left side of a plot column, in 1/16 of a pixel.
FUNCTION int height_at(GLOBAL const int* curve, Plot plot, int column) {
  const int position = (int)((uint)column * ((BINS - 1) << 8) / plot.width);
  const int level = min(position >> 8, BINS - 2), fraction = position - (level << 8);
  return ((curve[level] * (256 - fraction) + curve[level + 1] * fraction) >> 8) * plot.height /
         (FULL_HEIGHT / 16);
}

/// Adds `amount` / 256 of `color` as light.
FUNCTION int lighten(int base, int color, int amount) {
  int sum = 0;
  UNROLL
  for (int shift = 0; shift < 24; shift += 8) {
    sum |= min((base >> shift & 255) + ((color >> shift & 255) * amount >> 8), 255) << shift;
  }
  return sum;
}

/// Whether (x, y), from the top left of `number`, is in one of its digits of 3 x 5 cells.
FUNCTION bool in_number(int number, int digits, int x, int y, int cell) {
  if (x < 0 || y < 0 || x >= 4 * digits * cell || y >= 5 * cell || x / cell % 4 == 3) return false;
  for (int later = digits - 1 - x / cell / 4; later > 0; --later) number /= 10;
  // Three bits a row and 15 a digit, from the top left: 0 to 3, 4 to 7, then 8 and 9.
  const int digit = number % 10;
  const ulong font = digit < 4 ? 0xf3cfcf9fa4d7b6ful : digit < 8 ? 0x924fef3fce7c9edul : 0x3cf7fbeful;
  return font >> (digit % 4 * 15 + y / cell * 3 + x / cell % 4) & 1;
}

/// The light that falls on the panel outside the plot: the ramp, the scale and the lamps.
FUNCTION int margin_light(GLOBAL const int* curves, Chart chart, Plot plot, int x, int y) {
  const int unit = chart.unit, below = y - plot.height;
  if (below < 0) {
    const int beside = x < 0 ? -1 - x : x - plot.width;
    if (y < 0 || beside < 3 * unit || beside >= 6 * unit) return 0;
    int lamp = 0;
    for (int c = 0; c < chart.channels; ++c) {
      const int color = c == 0 ? chart.colors[0] : c == 1 ? chart.colors[1] : chart.colors[2];
      if (curves[c * CURVE_PITCH + BINS + (x < 0 ? 0 : 1)]) lamp = lighten(lamp, color, 256);
    }
    return lamp;
  }
  if (below >= 2 * unit && below < 7 * unit && x >= 0 && x < plot.width)
    return clamp((x - plot.black) * 256 / max(plot.white - plot.black, 1), 0, 255) * 0x10101;

  const int quarter = clamp((4 * x + plot.width / 2) / plot.width, 0, 4), cell = 2 * unit;
  const int number = min(64 * quarter, 255), digits = number == 0 ? 1 : number < 100 ? 2 : 3;
  const int start = quarter * (plot.width - (4 * digits - 1) * cell) / 4;
  return plot.width >= 80 * cell && in_number(number, digits, x - start, below - 10 * unit, cell) ? 0xa0a0a0
                                                                                                  : 0;
}

FUNCTION int plot_light(GLOBAL const int* curves, Chart chart, Plot plot, int x, int y) {
  const int last_x = max(plot.width - chart.unit, 1), last_y = max(plot.height - chart.unit, 1);
  const bool on_grid = x - (4 * x + 3) / last_x * last_x / 4 < chart.unit ||
                       y - (4 * y + 3) / last_y * last_y / 4 < chart.unit;
  const bool is_illegal = x < plot.black || x > plot.white;
  int light = (on_grid ? 0x242424 : 0) + (is_illegal ? 0x041428 : 0);
  const int centre = (plot.height - y) * 16 - 8;
  KEEP_LOOP for (int c = 0; c < chart.channels; ++c) {
    const int left = height_at(curves + c * CURVE_PITCH, plot, max(x + 1 - chart.unit, 0));
    const int right = height_at(curves + c * CURVE_PITCH, plot, x + 1);
    const int distance = max(centre - max(left, right), min(left, right) - centre);
    const int line = max(left, right) == 0 ? 0 : clamp(8 * chart.unit + 10 - distance, 0, 16) * 16;
    const int color = c == 0 ? chart.colors[0] : c == 1 ? chart.colors[1] : chart.colors[2];
    light = lighten(light, color, max(line, 2 * centre < left + right ? 84 : 0));
  }
  return light;
}

/// R, G, B and opacity at a point of the panel.
FUNCTION int chart_pixel(GLOBAL const int* curves, Chart chart, Plot plot, int x, int y) {
  if (chart.channels == 0) return chart.colors[0] | OPAQUE;
  x -= plot.left;
  y -= plot.top;
  const bool in_plot = x >= 0 && x < plot.width && y >= 0 && y < plot.height;
  const int light = in_plot ? plot_light(curves, chart, plot, x, y) : margin_light(curves, chart, plot, x, y);
  const int brightest = max(light & 255, max(light >> 8 & 255, light >> 16));
  return lighten(0x14100e, light, 256) | (uint)min(chart.opacity + brightest / 2, 255) << 24;
}

FUNCTION Patch chart_patch(GLOBAL const int* curves, Chart chart, Plot plot, FrameLayout panel, Place place) {
  int drawn[ROWS * SPAN];
  KEEP_LOOP for (int i = 0; i < ROWS * SPAN; ++i) {
    drawn[i] = chart_pixel(curves, chart, plot, min(place.x + i % SPAN, panel.width - 1),
                           min(place.y[0] + i / SPAN, panel.height - 1));
  }
  Patch pixels;
  FOR_EACH_ROW (r) pixels.row[r] = to_lanes(drawn + r * SPAN);
  return pixels;
}

/// Draws in place. `panel` is the part of the frame under the chart.
KERNEL draw_chart(GLOBAL uchar* target, FrameLayout panel, ColorMatrix from_rgb, Chart chart, int limited,
                  GLOBAL const int* curves) {
  const Plot plot = plot_of(chart, limited);
  FOR_EACH_PATCH (place, panel) {
    Patch pixels = convert_patch(chart_patch(curves, chart, plot, panel, place), from_rgb, false);
    if (chart.opacity < 255) {
      const Patch video = load_pixels(target, panel, place);
      FOR_EACH_ROW (r) pixels.row[r] = blend(video.row[r], pixels.row[r], byte_of(pixels.row[r], 3));
    }
    store_pixels(target, panel, place, pixels);
  }
}
