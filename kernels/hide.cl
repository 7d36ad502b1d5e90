// Replaces regions by the means of a few cells, or by one colour.
#define BY_FAMILY
#define MOST_REGISTERS 80  // With 64, hiding a large face spills, and takes half as long again.

#include "arguments/hiding.h"
#include "common/tile_lists.h"
#include "common/unit_rgb.h"

/// Adds up every `down`th row of one span's columns. Colours are weighted by alpha.
FUNCTION DeepSpan column_sums(GLOBAL const uchar* source, FrameLayout from, int x, int top, int bottom,
                              int down) {
  DeepSpan sums = parts_of(0);
  KEEP_LOOP for (int y = top; y < bottom; y += down) {
    const DeepPlace place = {x, y};
    DeepSpan span = load_deep(source, from, place);
    if (from.alpha_kind == ALPHA_STORED) {
      const Lanes alpha = narrow(span.part[3], from.sample_type, false);
      FOR_EACH_PART(c, 3) span.part[c] = (span.part[c] * alpha + 127) / 255;
    }
    FOR_EACH_PART(c, 4) sums.part[c] += span.part[c];
  }
  return sums;
}

/// The same for a whole span of 8-bit NV12 or its kin, whose loads then overlap.
FUNCTION DeepSpan semi_planar_sums(GLOBAL const uchar* source, FrameLayout from, int x, int top, int bottom,
                                   int down) {
  DeepSpan sums = parts_of(0);
  Lanes chroma = 0;
  UNROLL_ON_NVIDIA(4) for (int y = top; y < bottom; y += down) {
    sums.part[0] += load_bytes(source + word_offset(from.first, x, y));
    chroma += load_bytes(source + word_offset(from.second, x, y >> from.chroma_shift_y));
  }
  const bool u_first = from.second.offset < from.third.offset;
  sums.part[1] = u_first ? even_lanes(chroma) : odd_lanes(chroma);
  sums.part[2] = u_first ? odd_lanes(chroma) : even_lanes(chroma);
  return sums;
}

FUNCTION int first_share(HiddenRegion region, int column, int row, int slices) {
  return ((region.number * HIDING_CELLS + row) * HIDING_CELLS + column) * slices * 4;
}

/// A group takes one slice of a cell's rows.
KERNEL sum_cells(GLOBAL const uchar* source, FrameLayout from, GLOBAL const int* table, Hiding how,
                 GLOBAL int* shares) {
  GROUP_SHARED uint halves[8];
  const HiddenRegion region = *(GLOBAL const HiddenRegion*)(table + table[how.first_region + group_x()]);
  const int slice = group_y() % how.slices, column = group_y() / how.slices % HIDING_CELLS,
            row = group_y() / how.slices / HIDING_CELLS;
  if (column >= region.columns || row >= region.rows) return;
  FOR_EACH_IN_GROUP (i, 8) halves[i] = 0;
  sync_group();

  const int left = region.bounds.left + column * region.cell_width,
            top = region.bounds.top + row * region.cell_height;
  const int right = column + 1 < region.columns ? left + region.cell_width : region.bounds.right;
  const int height = row + 1 < region.rows ? region.cell_height : region.bounds.bottom - top;
  const int across = min((right - 1) / SPAN - left / SPAN + 1, members()), down = members() / across;
  const int first = top + height * slice / how.slices + member() / across;
  const int end = member() < across * down ? top + height * (slice + 1) / how.slices : 0;
  ulong totals[4] = {0, 0, 0, 0};
  KEEP_LOOP for (int x = (left / SPAN + member() % across) * SPAN; x < right; x += across * SPAN) {
    const DeepSpan sums =
        MAY_MEET(ACCESS_SEMI_PLANAR) && from.access == ACCESS_SEMI_PLANAR && x + SPAN <= from.width
            ? semi_planar_sums(source, from, x, first, end, down)
            : column_sums(source, from, x, first, end, down);
    FOR_EACH_PART(c, 4) {
      int each[SPAN];
      from_lanes(pick(is_among(x + lane_index(), left, right), sums.part[c], 0), each);
      UNROLL
      for (int i = 0; i < SPAN; ++i) totals[c] += (uint)each[i];
    }
  }
  FOR_EACH_PART(c, 4) {
    add_in_group(halves + c, (uint)totals[c] & 0xffff);
    add_in_group(halves + 4 + c, (uint)(totals[c] >> 16));
  }
  sync_group();
  FOR_EACH_IN_GROUP (c, 4) {
    const uint pixels = (right - left) * height;
    const ulong total = ((ulong)halves[4 + c] << 16) + halves[c];
    shares[first_share(region, column, row, how.slices) + 4 * slice + c] =
        (int)(((total << MEAN_BITS) + pixels / 2) / pixels);
  }
}

/// One component along a row of cells. Each ramp rises from one cell to the next.
FUNCTION Reals along_row(LOCAL const float* means, const Reals* ramps) {
  Reals value = (Reals)means[0];
  FOR_EACH_PART(k, HIDING_CELLS - 1) value = fused(ramps[k], (Reals)(means[4 * k + 4] - means[4 * k]), value);
  return value;
}

/// `places` are counted from the first cell's start, and the ramp crosses the end of cell `k`.
FUNCTION Reals ramp(Lanes places, int k, int cell, float slope) {
  return saturated_lanes(fused(to_reals(2 * (places - (k + 1) * cell) + 1), (Reals)slope, (Reals)0.5f));
}

/// From means with MEAN_BITS, to which a half has been added.
FUNCTION DeepSpan from_means(DeepSpan means, FrameLayout to, Hiding how) {
  const int half_step = 1 << (MEAN_BITS - 1);
  DeepSpan span;
  FOR_EACH_PART(c, 4) span.part[c] = means.part[c] >> MEAN_BITS;
  if (to.alpha_kind != ALPHA_STORED || how.fills) return span;
  const Lanes alpha = max(means.part[3] - half_step, (Lanes)1);
  FOR_EACH_PART(c, 3) {
    const Lanes weighted = min(max(means.part[c] - half_step, (Lanes)0), alpha);
    span.part[c] =
        pick(span.part[3] > 0, quotient(weighted, largest_sample(to.sample_type), alpha), how.color.part[c]);
  }
  return span;
}

/// `made` inside the bounds, and what the target has outside them. Shared chroma is inside if any of its
/// pixels is, unless `shows_source`.
FUNCTION DeepSpan trimmed(DeepSpan made, GLOBAL const uchar* target, FrameLayout to, DeepPlace place,
                          Bounds bounds, bool shows_source) {
  const DeepSpan old = load_deep(target, to, place);
  FOR_EACH_PART(c, 4) {
    const int spare_x = is_shared_part(c) ? to.chroma_shift_x : 0,
              spare_y = is_shared_part(c) ? to.chroma_shift_y : 0;
    const Lanes x = (place.x + lane_index()) & ~spare_x, y = (Lanes)(place.y & ~spare_y);
    const Mask is_inside = shows_source ? is_among(x, bounds.left, bounds.right) &
                                              is_among(y, bounds.top, bounds.bottom) &
                                              (min(x + spare_x, (Lanes)(to.width - 1)) < bounds.right) &
                                              (min(y + spare_y, (Lanes)(to.height - 1)) < bounds.bottom)
                                        : is_among(x, bounds.left - spare_x, bounds.right) &
                                              is_among(y, bounds.top - spare_y, bounds.bottom);
    made.part[c] = pick(is_inside, made.part[c], old.part[c]);
  }
  return made;
}

FUNCTION void paint_strip(GLOBAL const uchar* source, FrameLayout from, GLOBAL uchar* target, FrameLayout to,
                          Hiding how, HiddenRegion region, Bounds strip, LOCAL const float* means,
                          const bool is_plain) {
  const Bounds bounds = region.bounds;
  const bool shows_source = !is_plain && region.columns == 0;
  Reals upper[4], rise[4];
  int cell_row = -1;
  KEEP_LOOP for (int top = strip.top; top < strip.bottom; top += 2) {
    const bool is_whole = strip.left >= bounds.left && strip.right <= bounds.right && top >= bounds.top &&
                          top + 2 <= bounds.bottom;
    FOR_EACH_OF_PAIR(place, strip.left, top, to) {
      const int down = place.y - bounds.top;
      int row = 0;
      FOR_EACH_PART(k, HIDING_CELLS - 2) row += 2 * down >= (2 * k + 3) * region.cell_height ? 1 : 0;
      if (row != cell_row) {
        cell_row = row;
        Reals ramps[HIDING_CELLS - 1];
        FOR_EACH_PART(k, HIDING_CELLS - 1)
        ramps[k] = ramp(strip.left - bounds.left + lane_index(), k, region.cell_width, region.slope_across);
        FOR_EACH_PART(c, 4) {
          LOCAL const float* first = means + 4 * HIDING_CELLS * row + c;
          upper[c] = along_row(first, ramps);
          rise[c] = fused(upper[c], (Reals)-1.0f, along_row(first + 4 * HIDING_CELLS, ramps));
          upper[c] = plus(upper[c], (Reals)(TWO_TO_23 + (1 << (MEAN_BITS - 1))));
        }
      }
      const Reals share = ramp((Lanes)down, row, region.cell_height, region.slope_down);
      DeepSpan made;
      FOR_EACH_PART(c, 4) made.part[c] = reals_to_bits(fused(rise[c], share, upper[c])) - TWO_TO_23_BITS;
      made = shows_source ? load_deep(source, from, place) : from_means(made, to, how);
      store_deep(target, to, &place,
                 is_whole ? made : trimmed(made, target, to, place, bounds, shows_source));
    }
  }
}

KERNEL paint_cells(GLOBAL const uchar* source, FrameLayout from, GLOBAL uchar* target, FrameLayout to,
                   GLOBAL const int* table, Hiding how, GLOBAL const int* shares) {
  GROUP_SHARED float means[HIDING_CELLS * HIDING_CELLS * 4];
  const int corner = corner_of_tile(table, how.listed);
  FOR_EACH_LINK(link, table, how.listed) {
    const HiddenRegion region = *(GLOBAL const HiddenRegion*)(table + table[link]);
    FOR_EACH_IN_GROUP (i, HIDING_CELLS * HIDING_CELLS * 4) {
      int mean = 0;
      FOR_EACH_PART(c, 4)
      mean = how.fills && (i & 3) == c ? how.color.part[c] << MEAN_BITS : mean;
      const int first = first_share(region, min(i / 4 % HIDING_CELLS, region.columns - 1),
                                    min(i / 4 / HIDING_CELLS, region.rows - 1), how.slices);
      for (int slice = 0; slice < how.slices; ++slice) mean += shares[first + 4 * slice + (i & 3)];
      means[i] = (float)mean;
    }
    sync_group();
    FOR_EACH_STRIP(index, HIDING_ROWS) {
      const Bounds strip = strip_within(corner, index, HIDING_ROWS, LISTED_TILE_WIDTH, region.bounds);
      if (has_traits(to, NV12_TRAITS) && region.columns > 0 && strip.left + SPAN <= to.width) {
        paint_strip(source, from, target, known_as(to, NV12_TRAITS), how, region, strip, means, true);
      } else {
        paint_strip(source, from, target, to, how, region, strip, means, false);
      }
    }
    sync_group();
  }
}
