// Sums down the columns, byte by byte whatever the bytes mean, for a block of four target rows at once.
#pragma once

#include "common/samples.h"
#include "scale/premultiplied.h"

#define FOR_EACH_BLOCK_ROW(r) \
  UNROLL                      \
  for (int r = 0; r < SCALE_ROWS; ++r)

typedef struct {
  ScaledPlane plane;
  int index;
} Block;

/// The first block of a row of groups, each of which has `blocks`.
FUNCTION Block block_of_group(const Scaling* scaling, int group, int blocks) {
  int p = 0;
  UNROLL
  for (int next = 1; next < MAX_PLANES; ++next) p += group >= scaling->plane[next].first_group ? 1 : 0;
  Block block = {scaling->plane[p], 0};
  block.index = (group - block.plane.first_group) * blocks;  // From the copy, or Mesa 22 crashes.
  return block;
}

#define STRIP (IS_CPU_SHAPE ? CPU_STRIP : GPU_STRIP)
#define STRIP_SPANS (STRIP / SPAN)
#define STEPS_IN_FLIGHT (IS_CPU_SHAPE ? 1 : 5)

#define FOR_EACH_STRIP_SPAN(s) \
  UNROLL                       \
  for (int s = 0; s < STRIP_SPANS; ++s)

/// Visits the first `count` steps of those in flight, and at least one.
#define FOR_EACH_STEP(i, count)             \
  UNROLL                                    \
  for (int i = 0; i < STEPS_IN_FLIGHT; ++i) \
    if (i == 0 || i < (count))

typedef struct {
  ByteLanes span[STRIP_SPANS];
} Strip;

/// Row `r` of span `s` is at `s * SCALE_ROWS + r`.
typedef struct {
  Lanes row[STRIP_SPANS * SCALE_ROWS];
  bool is_translucent;  ///< Whether any pixel that went into them was premultiplied.
} ColumnSums;

#define FOR_EACH_SUM(i) \
  UNROLL                \
  for (int i = 0; i < STRIP_SPANS * SCALE_ROWS; ++i)

FUNCTION ColumnSums no_column_sums() {
  ColumnSums sums;
  FOR_EACH_SUM(i) sums.row[i] = 0;
  sums.is_translucent = false;
  return sums;
}

/// Whether load_steps can take the strip from byte `x` of the rows, which is inside them.
FUNCTION bool is_whole_strip(ScaledPlane plane, int x) {
  return !WIDE_ACCESS_IS_FREE || x + STRIP <= plane.readable_bytes;
}

/// For a row past the last, which has no weight, it gives the last.
FUNCTION GLOBAL const uchar* strip_at(GLOBAL const uchar* source, ScaledPlane plane, int x, int y) {
  const uint column = plane.from.offset + x;
  return source + min(column + y * plane.from.stride, column + plane.last_row * plane.from.stride);
}

/// Bytes past a row's end pass for opaque.
FUNCTION Strip load_any_strip(GLOBAL const uchar* source, ScaledPlane plane, int x, int y) {
  GLOBAL const uchar* at = strip_at(source, plane, x, y);
  const int readable = plane.readable_bytes - x;
  Strip strip;
  FOR_EACH_STRIP_SPAN(s) {
    int bytes[SPAN];
    UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) bytes[i] =
        at[min(s * SPAN + i, readable - 1)] | (s * SPAN + i < readable ? 0 : 255);
    strip.span[s] = join_bytes(to_lanes(bytes));
  }
  return strip;
}

FUNCTION Strip load_strip(GLOBAL const uchar* at, bool at_once, int readable) {
  Strip strip;
  FOR_EACH_STRIP_SPAN(s) strip.span[s] = ~(ByteLanes)0;
  if (at_once) load_strip_bytes(at, strip.span);
  FOR_EACH_STRIP_SPAN(s) {
    if (!at_once && (s == 0 || s * SPAN < readable)) strip.span[s] = load_byte_lanes(at + s * SPAN);
  }
  return strip;
}

FUNCTION void load_steps_in_one_way(Strip* strips, GLOBAL const uchar* source, ScaledPlane plane, int x,
                                    int y, int count, const bool at_once) {
  const int readable = plane.readable_bytes - x;
  FOR_EACH_STEP(i, count) {
    UNROLL  // A CPU does not foresee accesses to so many rows.
    for (int r = 0; r < 2; ++r) prefetch_byte(strip_at(source, plane, x, y + 2 * i + r), 512);
    strips[2 * i] = load_strip(strip_at(source, plane, x, y + 2 * i), at_once, readable);
    strips[2 * i + 1] = load_strip(strip_at(source, plane, x, y + 2 * i + 1), at_once, readable);
  }
}

/// Whole strips for `count` steps from row `y`. Words past a row's end pass for opaque.
FUNCTION void load_steps(Strip* strips, GLOBAL const uchar* source, ScaledPlane plane, int x, int y,
                         int count) {
  // A choice for each row would take three times the instructions of the loads themselves.
  if (WIDE_ACCESS_IS_FREE || (plane.alignment == 8 && plane.readable_bytes - x > SPAN)) {
    load_steps_in_one_way(strips, source, plane, x, y, count, true);
  } else {
    load_steps_in_one_way(strips, source, plane, x, y, count, false);
  }
}

/// Visits the rows of a block, but for a half that a step does not reach, as is often so.
#define FOR_EACH_REACHED_ROW(r, weights) \
  FOR_EACH_BLOCK_ROW(r) if ((part_of(weights, r & 2) | part_of(weights, r | 1)) != 0)

/// What of a source's words counts.
typedef struct {
  int sample_mask;
  int alpha_bits;
} WordBits;

FUNCTION void add_step(ColumnSums* sums, Strip upper, Strip lower, WordBits bits, int4 step_weights) {
  const Quad weights = quad_of(step_weights);
  ByteLanes common = ~(ByteLanes)0;
  FOR_EACH_STRIP_SPAN(s) common &= upper.span[s] & lower.span[s];
  if (has_masked_bits(~common, bits.alpha_bits)) {
    sums->is_translucent = true;
    FOR_EACH_STRIP_SPAN(s) {
      const Lanes first = times_alpha(upper.span[s], bits.alpha_bits),
                  second = times_alpha(lower.span[s], bits.alpha_bits);
      FOR_EACH_REACHED_ROW(r, weights)
      sums->row[s * SCALE_ROWS + r] =
          add_premultiplied(sums->row[s * SCALE_ROWS + r], first, second, part_of(weights, r));
    }
    return;
  }
  BytePairs pairs[STRIP_SPANS];
  FOR_EACH_STRIP_SPAN(s)
  pairs[s] = pair_bytes(masked_bytes(upper.span[s], bits.sample_mask),
                        masked_bytes(lower.span[s], bits.sample_mask));
  FOR_EACH_REACHED_ROW(r, weights) {
    FOR_EACH_STRIP_SPAN(s)
    sums->row[s * SCALE_ROWS + r] =
        add_byte_pairs(sums->row[s * SCALE_ROWS + r], pairs[s], part_of(weights, r));
  }
}

/// Sums `count` steps from row `y`, at least one, for a strip that need not be whole.
FUNCTION ColumnSums sum_any_strip(GLOBAL const uchar* source, ScaledPlane plane, WordBits bits, int x, int y,
                                  GLOBAL const int4* weights, int count) {
  ColumnSums sums = no_column_sums();
  KEEP_LOOP for (;; y += 2) {
    add_step(&sums, load_any_strip(source, plane, x, y), load_any_strip(source, plane, x, y + 1), bits,
             *weights++);
    if (--count <= 0) return sums;
  }
}

FUNCTION GLOBAL const int4* weights_of(Block block, GLOBAL const int* tables) {
  return (GLOBAL const int4*)(tables + block.plane.step_weights) + block.index * block.plane.steps;
}

/// On a scale of 16 bits, rounded down from 8-bit samples and to nearest from deep ones. A deep sample's sum
/// is in the lanes of both its bytes.
FUNCTION ColumnSums to_cells(ColumnSums sums, int from_type, ScaledPlane plane) {
  if (from_type != SAMPLE_8) {
    FOR_EACH_SUM(i) {
      const Lanes first = even_lanes(sums.row[i]), second = odd_lanes(sums.row[i]);
      const Lanes high = from_type & SAMPLE_BIG ? first : second,
                  low = from_type & SAMPLE_BIG ? second : first;
      sums.row[i] = high + ((low + 128) >> 8) + (1 << plane.down_shift >> 1);
    }
  }
  FOR_EACH_SUM(i) sums.row[i] >>= plane.down_shift;
  return sums;
}

/// The cell of a channel's sample in source column `x`.
FUNCTION int cell_of(ScaledPlane plane, int x, int channel) {
  return plane.skew + x * plane.from.step + channel * plane.from.channel_step;
}

/// How far a sum across is shifted to become a target sample.
FUNCTION int across_shift(Scaling scaling, int weight_bits) {
  return weight_bits + 16 - bits_of(scaling.to_type);
}

/// What an `x` byte has in a word of the target.
FUNCTION int filler_bits(Scaling scaling) {
  return scaling.filler < 0 ? 0 : (int)(255u << 8 * scaling.filler);
}

/// `bytes` is a constant: 2 or 4.
FUNCTION void store_block_rows(GLOBAL uchar* at, uint stride, int rows, Quad values, const int bytes) {
  FOR_EACH_BLOCK_ROW(r) {
    if (r > 0 && r >= rows) break;
    if (bytes == 4) *(GLOBAL int*)at = part_of(values, r);
    if (bytes == 2) *(GLOBAL ushort*)at = part_of(values, r);
    at += stride;
  }
}

FUNCTION void store_block_column(GLOBAL uchar* target, Scaling scaling, Block block, int x, int channel,
                                 Quad samples, const bool as_shorts) {
  const Interleaving to = block.plane.to;
  const int top = block.index * SCALE_ROWS, rows = block.plane.height - top;
  GLOBAL uchar* at = target + (to.offset + top * to.stride + x * to.step + channel * to.channel_step);
  samples = min(max(samples, (Quad)(channel == scaling.filler ? 255 : 0)), (Quad)scaling.largest);
  if (as_shorts) {
    store_block_rows(at, to.stride, rows, samples << unused_low_bits(scaling.to_type), 2);
    return;
  }
  FOR_EACH_BLOCK_ROW(r) {
    if (r < rows) store_plain(at + r * to.stride, scaling.to_type, part_of(samples, r));
  }
}
