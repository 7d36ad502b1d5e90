#include "arguments/binarize.h"
#include "common/grid.h"
#include "common/load.h"
#include "common/store.h"
#include "common/thresholds.h"

KERNEL binarize(GLOBAL const uchar* source, FrameLayout from, Weighing weighing, GLOBAL uchar* target,
                FrameLayout to, Comparison how, GLOBAL const int* picked) {
  const int threshold = how.is_picked ? picked[0] : how.threshold;
  FOR_EACH_PATCH (place, to) {
    Patch levels = load_levels(source, from, weighing, place);
    FOR_EACH_ROW (r)  // Masks that the compiler sees here spare it others for each pixel.
      levels.row[r] =
          pick((levels.row[r] & 255) > threshold, how.above & 255, how.below & 255) | alpha_of(levels.row[r]);
    store_patch(target, to, place, levels, true);
  }
}

/// As binarize with one threshold, between planes of levels whose elements are four pixels each.
KERNEL binarize_words(GLOBAL const uchar* source, SampleGrid from, GLOBAL uchar* target, SampleGrid to,
                      Comparison how, GLOBAL const int* picked) {
  const int threshold = how.is_picked ? picked[0] : how.threshold;
  const int bias = max(255 - threshold, 0) * 0x10001;  // A level above the threshold then carries into bit 8.
  const int y = thread_y();
  FOR_EACH_ACROSS (x, SPAN, y < to.height ? to.width : 0) {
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
