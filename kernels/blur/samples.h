// A plane's samples, one to a lane whatever their channel, weighted by alpha where there is one.
#pragma once

#include "arguments/blur.h"
#include "common/alpha.h"
#include "common/grid.h"
#include "common/rows.h"
#include "common/running_totals.h"

FUNCTION int sample_bytes_of(BlurPlane plane) { return is_deep(plane.sample_type) ? 2 : 1; }
FUNCTION int samples_of(BlurPlane plane) { return plane.tiling.width * plane.tiling.channels; }

FUNCTION bool is_plain_bytes(BlurPlane plane) {
  return !is_deep(plane.sample_type) && plane.tiling.from.is_aligned && plane.tiling.to.is_aligned;
}

/// Such a plane, with what is known of it as constants.
FUNCTION BlurPlane as_plain_bytes(BlurPlane plane, const int channels, const int alpha) {
  plane.sample_type = SAMPLE_8;
  plane.tiling.from.is_aligned = plane.tiling.to.is_aligned = true;
  plane.tiling.channels = channels;
  plane.alpha = alpha;
  if (channels == 1 || alpha != NO_CHANNEL) plane.filler = NO_CHANNEL;
  return plane;
}

/// Runs `statement`, which reads the plane as `known`. There the usual kinds have their traits as constants.
#define WITH_CONSTANTS(plane, statement)                                              \
  if (!SPECIALISES || !is_plain_bytes(plane) || plane.alpha == 0) {                   \
    const BlurPlane known = plane;                                                    \
    statement;                                                                        \
  } else if (plane.alpha == 3) {                                                      \
    const BlurPlane known = as_plain_bytes(plane, 4, 3);                              \
    statement;                                                                        \
  } else if (plane.tiling.channels == 1) {                                            \
    const BlurPlane known = as_plain_bytes(plane, 1, NO_CHANNEL);                     \
    statement;                                                                        \
  } else {                                                                            \
    const BlurPlane known = as_plain_bytes(plane, plane.tiling.channels, NO_CHANNEL); \
    statement;                                                                        \
  }

/// The bits of a word that belong to a channel of 8-bit samples.
FUNCTION int bits_of_channel(int channel) { return channel == NO_CHANNEL ? 0 : (int)(255u << 8 * channel); }
FUNCTION Mask is_channel(int channel) { return (lane_index() & 3) == channel; }

FUNCTION Lanes by_channel(DeepColor color) {
  int each[SPAN];
  UNROLL
  for (int i = 0; i < SPAN; ++i) each[i] = color.part[i % 4];
  return to_lanes(each);
}

FUNCTION Lanes alphas_in(Lanes samples, BlurPlane plane) {
  return plane.alpha == 0 ? firsts_of_fours(samples) : lasts_of_fours(samples);
}

/// The rows as a grid of samples that starts at byte 0.
FUNCTION SampleGrid grid_of_samples(ByteRows rows, BlurPlane plane) {
  const int bytes = sample_bytes_of(plane);
  const int access = !(WIDE_ACCESS_IS_FREE || rows.is_aligned) ? ELEMENTS_ANY
                     : bytes == 1                              ? ELEMENTS_BYTES
                                                               : ELEMENTS_SHORTS;
  const SampleGrid grid = {samples_of(plane), rows.height, access, bytes, 0, rows.stride, bytes, 1};
  return grid;
}

/// The samples from `first` on, as they are stored, in a constant number of rows. The loads overlap.
/// `is_inside` promises that the span ends within a row.
FUNCTION void load_stored(Lanes* loaded, const int count, GLOBAL const uchar* data, ByteRows rows,
                          BlurPlane plane, int first, const uint* starts, const bool is_inside) {
  SampleGrid grid = grid_of_samples(rows, plane);
  const int access = is_inside || first + SPAN <= grid.width ? grid.access : ELEMENTS_ANY;
  if (access == ELEMENTS_BYTES) {
    UNROLL
    for (int i = 0; i < count; ++i) loaded[i] = load_bytes(data + (starts[i] + first));
  } else if (access == ELEMENTS_SHORTS) {
    UNROLL
    for (int i = 0; i < count; ++i) loaded[i] = load_shorts(data + (starts[i] + 2 * first), false);
  } else {
    UNROLL_ON_GPU for (int i = 0; i < count; ++i) {
      int each[SPAN];
      UNROLL_ON_GPU for (int lane = 0; lane < SPAN; ++lane) {
        GLOBAL const uchar* at = data + (starts[i] + min(first + lane, grid.width - 1) * grid.bytes);
        each[lane] = grid.bytes == 1 ? at[0] : at[0] | at[1] << 8;
      }
      loaded[i] = to_lanes(each);
    }
  }
}

/// Stores them as far as sample `end`.
FUNCTION void store_stored(GLOBAL uchar* target, BlurPlane plane, int first, int end, int y, Lanes stored) {
  SampleGrid grid = grid_of_samples(plane.tiling.to, plane);
  grid.offset = plane.tiling.to.offset;
  store_elements(target, grid, first, y, 0, end, stored);
}

/// The source's plain values, with colours premultiplied.
FUNCTION void load_weighted(Lanes* loaded, const int count, GLOBAL const uchar* source, BlurPlane plane,
                            int first, const uint* starts, const bool is_inside) {
  load_stored(loaded, count, source, plane.tiling.from, plane, first, starts, is_inside);
  if (is_deep(plane.sample_type)) {
    UNROLL
    for (int i = 0; i < count; ++i) loaded[i] = decode(loaded[i], plane.sample_type);
  }
  if (plane.alpha == NO_CHANNEL) return;
  UNROLL
  for (int i = 0; i < count; ++i) {
    loaded[i] = pick(is_channel(plane.alpha), loaded[i],
                     premultiplied(loaded[i], alphas_in(loaded[i], plane), plane.sample_type));
  }
}

/// From plain values to stored ones, with clear pixels black.
FUNCTION Lanes finished(Lanes plain, BlurPlane plane) {
  if (plane.alpha != NO_CHANNEL) plain = pick(alphas_in(plain, plane) == 0, by_channel(plane.black), plain);
  if (plane.filler != NO_CHANNEL) plain = pick(is_channel(plane.filler), 255, plain);
  return is_deep(plane.sample_type) ? encode(plain, plane.sample_type) : plain;
}

/// The samples to store, from sums of what load_weighted gives, whose weights add up to `total`.
FUNCTION Lanes means_of(Lanes sums, int total, BlurPlane plane) {
  if (plane.alpha == NO_CHANNEL) return finished(quotient(sums, 1, total), plane);
  // Alpha's own mean is that of an opaque colour.
  const int opaque = (uint)total * largest_sample(plane.sample_type);
  const Lanes colors = is_deep(plane.sample_type) ? sums : pick(is_channel(plane.alpha), sums * 255, sums);
  const Lanes alphas = pick(is_channel(plane.alpha), opaque, alphas_in(sums, plane));
  return finished(unweighted(colors, alphas, total, plane.sample_type), plane);
}

/// The rows that a thread takes at once in FOR_EACH_STACK.
#define STACK (IS_CPU_SHAPE ? 1 : 4)

/// Log2 of the threads that share a row of the area. A group's size is a power of two.
FUNCTION int team_bits_for(Area area, int channels) {
  const int spans = ((area.right - area.left) * channels + SPAN - 1) / SPAN;
  return IS_CPU_SHAPE ? 0 : min(highest_bit(2 * spans - 1), highest_bit(members()));
}

/// Shares among the group the spans of an area, in stacks of rows.
#define FOR_EACH_STACK(first, row, area, channels)                                                    \
  KEEP_LOOP for (int team_bits = team_bits_for(area, channels),                                       \
                 row = area.top + STACK * (member() >> team_bits);                                    \
                 row < area.bottom; row += STACK * (members() >> team_bits))                          \
      KEEP_LOOP for (int first = area.left * (channels) + SPAN * (member() & ((1 << team_bits) - 1)); \
                     first < area.right * (channels); first += SPAN << team_bits)

/// Shares the spans from sample `begin` up to `end` among the group.
#define FOR_EACH_SPAN(first, begin, end) \
  KEEP_LOOP for (int first = (begin) + SPAN * member(); first < (end); first += SPAN * members())
