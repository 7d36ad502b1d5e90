// Contrast: histograms become curves on the device, and frames go through those.
#define BY_FAMILY

#include "common/deep.h"
#include "levels/clahe.h"

/// Counts the luma of a deep frame as stored, in two launches: first its top 8 bits, and then the other bits
/// within the bins of the two ends.
KERNEL count_deep(GLOBAL const uchar* source, FrameLayout from, Weighing weighing, Curve curve, int is_second,
                  GLOBAL uint* totals) {
  GROUP_SHARED Histogram histogram;
  GROUP_SHARED Ranked coarse[2];
  GROUP_SHARED uint bins[2 * BINS + 1];  // The last takes what does not count.
  if (!MAY_BE_DEEP) return;
  FOR_EACH_IN_GROUP (i, 2 * BINS + 1) bins[i] = 0;
  if (is_second) find_coarse_ends(&histogram, totals, curve, coarse);
  sync_group();
  const int low_bits = curve.bits - 8, spans = (from.width + SPAN - 1) / SPAN;
  const int dark = is_second ? coarse[0].bin : 0, bright = is_second ? coarse[1].bin : 0;
  const int top = from.height * group_x() / groups_x(),
            rows = from.height * (group_x() + 1) / groups_x() - top;
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, rows * spans) {
    DeepPlace place;
    place.x = i % spans * SPAN;
    place.y = top + i / spans;
    const DeepSpan span = load_deep(source, from, place);
    const Lanes luma = weighing.from_first ? span.part[0] : weigh_deep(weighing, span);
    const Lanes high = luma >> low_bits, low = luma - (high << low_bits);
    const Lanes fine = pick(high == dark, low, pick(high == bright, BINS + low, 2 * BINS));
    const Lanes bin = pick((place.x + lane_index() < from.width) & (luma >= curve.skips_zero),
                           is_second ? fine : high, 2 * BINS);
    if (!every(bin == 2 * BINS)) count_in_group(bins, 4 * bin);
  }
  sync_group();
  FOR_EACH_IN_GROUP (i, is_second ? 2 * BINS : BINS) {
    const uint count = bins[dark == bright ? i % BINS : i];
    if (count != 0) atomic_add(totals + (is_second ? BINS : 0) + i, count);
  }
}

FUNCTION int mapped_word(uint word, LOCAL const uchar* bytes) {
  int mapped = 0;
  UNROLL
  for (int b = 0; b < 4; ++b)
    mapped += bytes[IS_CPU_SHAPE ? word >> 8 * b & 255 : pick_bytes(word, 0, 0x4440 + b)] * (1u << 8 * b);
  return mapped;
}

FUNCTION Lanes mapped_words(Lanes words, LOCAL const uchar* bytes, ByteMapping mapping) {
  if (mapping.mapped_bits == 0) return words;
  int each[SPAN];
  from_lanes(words, each);
  UNROLL
  for (int i = 0; i < SPAN; ++i) each[i] = mapped_word(each[i], bytes);
  return (to_lanes(each) & mapping.mapped_bits) | (words & ~mapping.mapped_bits) | mapping.forced_bits;
}

/// One plane of 8-bit samples, into the same format.
KERNEL map_bytes(GLOBAL const uchar* source, SampleGrid from, GLOBAL const int* table, ByteMapping mapping,
                 GLOBAL uchar* target, SampleGrid to) {
  GROUP_SHARED uchar bytes[BINS];
  const int top = thread_y() * MAPPED_ROWS, rows = min(to.height - top, (int)MAPPED_ROWS),
            width = rows > 0 ? to.width : 0;
  // The first words are on their way while the table is.
  Lanes words[MAPPED_ROWS];
  if (first_across(SPAN) < width)
    load_element_rows(words, MAPPED_ROWS, source, from, first_across(SPAN), top);
  FOR_EACH_IN_GROUP (i, BINS) bytes[i] = (table[i] + (1 << (DEEP_INPUT_BITS - 9))) >> (DEEP_INPUT_BITS - 8);
  sync_group();
  FOR_EACH_ACROSS (x, SPAN, width) {
    if (x != first_across(SPAN)) load_element_rows(words, MAPPED_ROWS, source, from, x, top);
    UNROLL_ON_GPU for (int r = 0; r < MAPPED_ROWS; ++r) {
      if (r < rows)
        store_elements(target, to, x, top + r, 0, to.width, mapped_words(words[r], bytes, mapping));
    }
  }
}

/// From any format to any. Y, or each of R, G and B, goes through `table` if `has_curve`. Then with
/// `has_planes`, Y becomes the level in `after`, or R, G and B gain what that has gained on `before`.
KERNEL map_deep(GLOBAL const uchar* source, FrameLayout from, int has_curve, GLOBAL const int* table,
                int has_planes, GLOBAL const uchar* before, GLOBAL const uchar* after, int pitch,
                LevelRange range, DeepMatrix matrix, GLOBAL uchar* target, FrameLayout to) {
  const int shift = DEEP_INPUT_BITS - bits_of(from.sample_type), curved = from.model == MODEL_RGB ? 3 : 1;
  const int per_level = range.span / 255, largest = largest_sample(from.sample_type) << shift;
  FOR_EACH_DEEP_SPAN(place, to) {
    DeepSpan span = load_deep(source, from, place);
    FOR_EACH_PART(c, 4)
    span.part[c] = has_curve && c < curved ? looked_up(table, span.part[c]) : span.part[c] << shift;
    if (has_planes) {
      const int at = place.y * pitch + place.x;
      const Lanes levels = load_bytes(after + at) - (curved == 3 ? load_bytes(before + at) : 0);
      const Lanes gain = repeat_last_column(levels, place.x, to.width) * per_level;
      FOR_EACH_PART(c, 3) {
        if (c < curved) span.part[c] = bounded((curved == 3 ? span.part[c] : range.black) + gain, 0, largest);
      }
    }
    store_deep(target, to, &place, convert_deep_span(span, matrix));
  }
}

/// As map_deep with both, but luma goes through fine curves at its own depth.
KERNEL equalize_deep(GLOBAL const uchar* source, FrameLayout from, GLOBAL const int* table,
                     DeepMatrix to_luma, ClaheTiles tiling, GLOBAL const int* curves, LevelRange range,
                     DeepMatrix matrix, GLOBAL uchar* target, FrameLayout to) {
  if (!MAY_BE_DEEP) return;
  const int shift = DEEP_INPUT_BITS - bits_of(from.sample_type), curved = from.model == MODEL_RGB ? 3 : 1;
  const int per_step = range.span / 65535, largest = largest_sample(from.sample_type) << shift;
  FOR_EACH_DEEP_SPAN(place, to) {
    DeepSpan span = load_deep(source, from, place);
    FOR_EACH_PART(c, 4) span.part[c] = c < curved ? looked_up(table, span.part[c]) : span.part[c] << shift;
    const Lanes luma = convert_deep_span(span, to_luma).part[0];
    const Lanes columns = min(place.x + lane_index(), (Lanes)(to.width - 1));
    const Lanes gain =
        (finely_equalized(luma, curves, tiling, columns, place.y) - (curved == 3 ? luma : 0)) * per_step;
    FOR_EACH_PART(c, 3) {
      if (c < curved) span.part[c] = bounded((curved == 3 ? span.part[c] : range.black) + gain, 0, largest);
    }
    store_deep(target, to, &place, convert_deep_span(span, matrix));
  }
}
