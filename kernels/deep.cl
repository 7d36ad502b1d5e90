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

/// `values * to / from`, rounded to nearest, for two odd numbers.
FUNCTION Lanes rescaled(Lanes values, const int from, const int to) {
  return (values * to + from / 2) / from;
}

/// Divisions by constants are much cheaper, and few widths differ from their samples'.
FUNCTION Lanes unpacked_field(Lanes words, int shift, int bits) {
  const Lanes field = words >> shift & ((1 << bits) - 1);
  return bits == 5   ? rescaled(field, 31, 255)
         : bits == 6 ? rescaled(field, 63, 255)
         : bits == 2 ? field * 341
                     : field;
}

FUNCTION Lanes packed_field(Lanes samples, int bits) {
  return bits == 5   ? rescaled(samples, 255, 31)
         : bits == 6 ? rescaled(samples, 255, 63)
         : bits == 2 ? rescaled(samples, 1023, 3)
                     : samples;
}

/// Two-byte samples go two to an element; an element holds all the samples of a smaller word.
FUNCTION SampleGrid samples_from(SampleGrid samples, BitPacking packing, int field) {
  samples.offset += 2 * field;
  samples.bytes = min(4, 2 * (packing.fields - field));
  return samples;
}

/// `samples` has an element for each of the `words`.
KERNEL unpack_bits(GLOBAL const uchar* source, SampleGrid words, GLOBAL uchar* target, SampleGrid samples,
                   BitPacking packing) {
  const int y = thread_y();
  FOR_EACH_ACROSS (x, SPAN, y < words.height ? words.width : 0) {
    const Lanes loaded = load_elements(source, words, x, y, 0, words.width);
    Lanes fields[4];
    int shift = 0;
    FOR_EACH_PART(i, 4) {
      fields[i] = unpacked_field(loaded, shift, packing.bits[i]);
      shift += packing.bits[i];
    }
    if (words.bytes == 2) {
      store_elements(target, samples, x, y, 0, words.width, fields[0] | fields[1] << 8 | fields[2] << 16);
      continue;
    }
    KEEP_LOOP for (int i = 0; i < 4; i += 2) {
      store_elements(target, samples_from(samples, packing, i), x, y, 0, words.width,
                     i == 0 ? fields[0] | fields[1] << 16 : fields[2] | fields[3] << 16);
    }
  }
}

/// The reverse. Fields past a row's last sample are 0.
KERNEL pack_bits(GLOBAL const uchar* source, SampleGrid samples, GLOBAL uchar* target, SampleGrid words,
                 BitPacking packing) {
  const int y = thread_y();
  FOR_EACH_ACROSS (x, SPAN, y < words.height ? words.width : 0) {
    const bool is_deep = words.bytes == 4;
    const Lanes low =
        load_elements(source, is_deep ? samples_from(samples, packing, 0) : samples, x, y, 0, words.width);
    const Lanes high =
        is_deep ? load_elements(source, samples_from(samples, packing, 2), x, y, 0, words.width) : low;
    Lanes packed = 0;
    int shift = 0;
    FOR_EACH_PART(i, 4) {
      const Lanes sample = is_deep ? (i < 2 ? low : high) >> 16 * (i & 1) & 0xffff : byte_of(low, i);
      const Mask exists = (x + lane_index()) * packing.fields + i < packing.row_samples;
      if (i < packing.fields) packed |= pick(exists, packed_field(sample, packing.bits[i]), 0) << shift;
      shift += packing.bits[i];
    }
    store_elements(target, words, x, y, 0, words.width, packed);
  }
}
