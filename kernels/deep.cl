// What only deep and bit-packed formats need, apart so that the others never wait for it to compile.
#include "arguments/bit_packing.h"
#include "common/deep.h"
#include "common/grid.h"

KERNEL convert_deep(GLOBAL const uchar* source, FrameLayout from, GLOBAL uchar* target, FrameLayout to,
                    DeepMatrix matrix) {
  FOR_EACH_DEEP_SPAN(place, to)
  store_deep(target, to, &place, convert_deep_span(load_deep(source, from, place), matrix));
}

/// The gray level is taken at the source's depth, and `from_gray` starts there.
KERNEL gray_deep(GLOBAL const uchar* source, FrameLayout from, DeepMatrix to_levels, Weighing weighing,
                 DeepMatrix from_gray, GLOBAL uchar* target, FrameLayout to) {
  FOR_EACH_DEEP_SPAN(place, to) {
    DeepSpan span = convert_deep_span(load_deep(source, from, place), to_levels);
    if (!weighing.from_first) span.part[0] = weigh_deep(weighing, span);
    store_deep(target, to, &place, convert_deep_span(span, from_gray));
  }
}

/// Gives a frame that has been drawn in 8 bits its source's alpha in full.
KERNEL copy_deep_alpha(GLOBAL const uchar* source, FrameLayout from, GLOBAL uchar* target, FrameLayout to,
                       DeepMatrix matrix) {
  FOR_EACH_DEEP_SPAN(place, to) {
    DeepSpan span = load_deep(target, to, place);
    span.part[3] = convert_deep_span(load_deep(source, from, place), matrix).part[3];
    store_deep(target, to, &place, span);
  }
}

/// Mesa 22 crashes where a variable indexes a kernel's argument.
FUNCTION Lanes in_field(Lanes field, const int* values) {
  return pick(field == 0, values[0], pick(field == 1, values[1], pick(field == 2, values[2], values[3])));
}

/// `samples` has an element for each field of the `words`. Narrow fields are widened, rounded to nearest.
KERNEL unpack_bits(GLOBAL const uchar* source, SampleGrid words, GLOBAL uchar* target, SampleGrid samples,
                   BitPacking packing) {
  const int y = thread_y();
  FOR_EACH_ACROSS (x, SPAN, y < samples.height ? samples.width : 0) {
    const Lanes index = min(x + lane_index(), (Lanes)(samples.width - 1));
    const Lanes word = packing.fields == 4 ? index >> 2 : high_products(index, 0x55555556),
                field = index - word * packing.fields;
    const Lanes stored = gather_elements(source, words, word, y) >> in_field(field, packing.shift) &
                         in_field(field, packing.largest);
    store_elements(target, samples, x, y, 0, samples.width,
                   (stored * in_field(field, packing.gain) + PACKING_HALF) >> PACKING_BITS);
  }
}

/// The reverse. Fields past a row's last sample are 0.
KERNEL pack_bits(GLOBAL const uchar* source, SampleGrid samples, GLOBAL uchar* target, SampleGrid words,
                 BitPacking packing) {
  const int y = thread_y();
  FOR_EACH_ACROSS (x, SPAN, y < words.height ? words.width : 0) {
    Lanes packed = 0;
    FOR_EACH_PART(i, 4) {  // With a `break`, PoCL 7 makes an endless loop of this where AVX-512 is lacking.
      const Lanes index = (x + lane_index()) * packing.fields + i;
      const Lanes sample = gather_elements(source, samples, min(index, (Lanes)(samples.width - 1)), y);
      const Lanes field = (sample * in_field(i, packing.gain) + PACKING_HALF) >> PACKING_BITS;
      packed |= pick(index < (i < packing.fields ? samples.width : 0), field, 0)
                << in_field(i, packing.shift);
    }
    store_elements(target, words, x, y, 0, words.width, packed);
  }
}
