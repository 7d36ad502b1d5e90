#define BY_FAMILY

#include "arguments/binarize.h"
#include "binarize/thresholds.h"
#include "common/grid.h"
#include "common/load.h"
#include "common/store.h"

FUNCTION Patch compared(Patch levels, Comparison how, int threshold) {
  FOR_EACH_ROW (r)  // Masks that the compiler sees here spare it others for each pixel.
    levels.row[r] =
        pick((levels.row[r] & 255) > threshold, how.above & 255, how.below & 255) | alpha_of(levels.row[r]);
  return levels;
}

KERNEL binarize(GLOBAL const uchar* source, FrameLayout from, Weighing weighing, GLOBAL uchar* target,
                FrameLayout to, Comparison how, GLOBAL const int* picked) {
  const int threshold = how.is_picked ? picked[0] : how.threshold;
  FOR_EACH_PATCH (place, to)
    store_patch(target, to, place, compared(load_levels(source, from, weighing, place), how, threshold),
                true);
}

#ifdef HAS_THREAD_GROUPS

FUNCTION Lanes yuv_level(Weighing weighing, Lanes pixels, Lanes chroma) {
  return weigh(weighing, apply_matrix(weighing.to_rgb, pixels, even_lanes(chroma))) | OPAQUE;
}

/// As binarize, from opaque YUV with halved chroma by way of RGB, between frames of whole spans. Pixels that
/// are known to share chroma share most of the arithmetic.
KERNEL binarize_yuv(GLOBAL const uchar* source, FrameLayout from, Weighing weighing, GLOBAL uchar* target,
                    FrameLayout to, Comparison how, GLOBAL const int* picked) {
  const int threshold = how.is_picked ? picked[0] : how.threshold;
  from.alpha_kind = ALPHA_NONE;
  from.chroma_shift_x = 1;
  FOR_EACH_PATCH (place, to) {
    const Patch pixels = from.access == ACCESS_PLANAR ? load_as(source, from, ACCESS_PLANAR, place)
                         : from.access == ACCESS_SEMI_PLANAR
                             ? load_as(source, from, ACCESS_SEMI_PLANAR, place)
                             : load_as(source, from, ACCESS_PACKED_422, place);
    Patch levels;
    if (from.chroma_shift_y) {
      FOR_EACH_ROW (r) levels.row[r] = yuv_level(weighing, pixels.row[r], pixels.row[r & ~1]);
    } else {
      FOR_EACH_ROW (r) levels.row[r] = yuv_level(weighing, pixels.row[r], pixels.row[r]);
    }
    store_whole_patch(target, to, place, compared(levels, how, threshold), true);
  }
}

#endif

/// As binarize with one threshold, between planes of levels whose elements are four pixels each.
KERNEL binarize_words(GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target, SampleGrid to,
                      Comparison how, GLOBAL const int* picked) {
  const int threshold = how.is_picked ? picked[0] : how.threshold;
  const int bias = max(255 - threshold, 0) * 0x10001;  // A level above the threshold then carries into bit 8.
  const int y = thread_y();
  FOR_EACH_ACROSS (x, SPAN, y < to.height ? to.width : 0) {
    prefetch_element(source, from, x, y + 1);
    const Lanes words = load_elements(source, from, x, y, 0, to.width);
    const Lanes even = ((words & 0xff00ff) + bias) >> 8 & 0x10001;
    const Lanes odd = ((words >> 8 & 0xff00ff) + bias) & 0x1000100;
    store_elements(target, to, x, y, 0, to.width, (even | odd) * 255 ^ (how.below ? -1 : 0));
  }
}

/// One group.
KERNEL pick_threshold(GLOBAL const uint* totals, int use_triangle, GLOBAL int* threshold) {
  GROUP_SHARED uint bins[BINS];
  GROUP_SHARED Totals runs[BINS / 16];
  GROUP_SHARED Split splits[BINS];
  FOR_EACH_IN_GROUP (i, BINS) bins[i] = totals[i];
  sync_group();
  const int by_otsu = otsu(bins, runs, splits);
  if (member() == 0) *threshold = use_triangle ? triangle(bins) : by_otsu;
}
