// Otsu's and the triangle method, on a histogram in local memory.
#pragma once

#include "arguments/count.h"
#include "common/portable.h"

typedef struct {
  ulong high;
  ulong middle;
  ulong low;
} Wide;

/// `root * root * factor`, exactly.
FUNCTION Wide square_times(ulong root, ulong factor) {
  const ulong low = root * root, high = mul_hi(root, root);
  Wide product;
  product.low = low * factor;
  product.middle = mul_hi(low, factor) + high * factor;
  product.high = mul_hi(high, factor) + (product.middle < high * factor ? 1 : 0);
  return product;
}

FUNCTION bool exceeds(Wide a, Wide b) {
  return a.high != b.high ? a.high > b.high : a.middle != b.middle ? a.middle > b.middle : a.low > b.low;
}

/// A threshold scores `spread * spread / balance`, which is proportional to the variance between its classes.
typedef struct {
  ulong spread;
  ulong balance;
  ulong threshold;
} Split;

/// The pixels in some bins, and the sum of their levels.
typedef struct {
  ulong count;
  ulong sum;
} Totals;

FUNCTION Totals totals_of(LOCAL const uint* bins, int first, int last) {
  Totals totals = {0, 0};
  for (int level = first; level <= last; ++level) {
    totals.count += bins[level];
    totals.sum += (ulong)bins[level] * level;
  }
  return totals;
}

/// The whole group calls this. Of equal scores the lowest threshold wins.
FUNCTION int otsu(LOCAL const uint* bins, LOCAL Totals* runs, LOCAL Split* splits) {
  FOR_EACH_IN_GROUP (run, BINS / 16) runs[run] = totals_of(bins, 16 * run, 16 * run + 15);
  sync_group();
  FOR_EACH_IN_GROUP (threshold, BINS) {
    const Totals near = totals_of(bins, threshold & ~15, threshold);
    ulong count = 0, sum = 0, count_below = 0, sum_below = 0;
    for (int run = 0; run < BINS / 16; ++run) {
      if (run == threshold / 16) {
        count_below = count + near.count;
        sum_below = sum + near.sum;
      }
      count += runs[run].count;
      sum += runs[run].sum;
    }
    splits[threshold].spread = sum * count_below - count * sum_below;
    splits[threshold].balance = max(count_below * (count - count_below), (ulong)1);
    splits[threshold].threshold = threshold;
  }
  for (int distance = 1; distance < BINS; distance *= 2) {
    sync_group();
    FOR_EACH_IN_GROUP (pair, BINS / 2 / distance) {
      const Split low = splits[2 * pair * distance], high = splits[(2 * pair + 1) * distance];
      if (exceeds(square_times(high.spread, low.balance), square_times(low.spread, high.balance))) {
        splits[2 * pair * distance] = high;
      }
    }
  }
  sync_group();
  return (int)splits[0].threshold;
}

/// The level before the bin that lies farthest below the line from the peak to the end of the longer tail.
/// As in OpenCV, the result is -1 or 256 when no bin lies below it.
FUNCTION int triangle(LOCAL const uint* bins) {
  int first = BINS, last = 0, peak = 0;
  uint height = 0;
  for (int level = 0; level < BINS; ++level) {
    if (bins[level] != 0) {
      first = min(first, level);
      last = level;
    }
    if (bins[level] > height) {
      height = bins[level];
      peak = level;
    }
  }
  first = first == BINS ? 0 : max(first - 1, 0);
  last = min(last + 1, BINS - 1);

  // Work on the mirrored histogram if its longer tail is on the right.
  const int flip = peak - first < last - peak ? BINS - 1 : 0;
  const int foot = (flip ? last : first) ^ flip, top = peak ^ flip;
  int farthest = foot;
  long distance = 0;
  for (int level = foot + 1; level <= top; ++level) {
    const long candidate = (long)height * level - (long)(top - foot) * bins[level ^ flip];
    if (candidate > distance) {
      distance = candidate;
      farthest = level;
    }
  }
  return flip ? BINS - farthest : farthest - 1;
}
