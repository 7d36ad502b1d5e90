// Reads and writes the elements of a SampleGrid, one to a lane. Bytes above an element's size are
// unspecified.
#pragma once

#include "arguments/sample_grid.h"
#include "common/samples.h"

FUNCTION uint element_offset(SampleGrid grid, int x, int y) {
  return grid.offset + y * grid.stride + x * grid.step;
}

/// A CPU does not foresee accesses that are rows apart. The element need not exist.
FUNCTION void prefetch_element(GLOBAL const uchar* data, SampleGrid grid, int x, int y) {
  prefetch_byte(data, element_offset(grid, x, y));
}

FUNCTION void store_element(GLOBAL uchar* at, SampleGrid grid, int element) {
  if (grid.access == ELEMENTS_WORDS) {
    *(GLOBAL int*)at = element;
  } else if (grid.access == ELEMENTS_SHORTS) {
    *(GLOBAL short*)at = element;
  } else if (grid.access == ELEMENTS_BYTES) {
    *at = element;
  } else {
    at[0] = element;
    KEEP_LOOP for (int b = 1; b < grid.bytes; ++b) at[b * grid.byte_step] = element >> 8 * b;
  }
}

FUNCTION int span_access(SampleGrid grid, int x, int begin, int end) {
  const bool reachable = WIDE_ACCESS_IS_FREE || grid.access == ELEMENTS_WORDS || x % SPAN == 0;
  return x >= begin && x + SPAN <= end && reachable ? grid.access : ELEMENTS_ANY;
}

/// The bits of the SPAN elements from column `x` that are past the end of a row of words.
FUNCTION Lanes spare_bits_at(SampleGrid grid, int x) {
  return pick(x + lane_index() == grid.width - 1, grid.spare_bits, 0);
}

/// Words, with what the last one of row `y` has in its spare bits now.
FUNCTION Lanes keeping_spare_bits(Lanes words, GLOBAL const uchar* data, SampleGrid grid, int x, int y) {
  if (grid.spare_bits == 0 || x + SPAN < grid.width || grid.access != ELEMENTS_WORDS) return words;
  const int last = *(GLOBAL const int*)(data + element_offset(grid, grid.width - 1, y));
  return words ^ ((words ^ last) & spare_bits_at(grid, x));
}

/// Where a run of elements that ends at `end` does so for their byte `b`.
FUNCTION int end_of_byte(SampleGrid grid, int b, int end) {
  return min(end, grid.width - (grid.spare_bits >> 8 * b & 1));
}

/// Moves `moved_bits` of a row of words toward its start by `shift` bits, below 32. `next` follows the row.
FUNCTION Lanes slide_words(Lanes words, int next, int shift, int moved_bits) {
  const Lanes slid = (words >> shift & (int)(~0u >> shift)) | shift_in_right(words, next)
                                                                  << 1 << (31 - shift);
  return words ^ ((words ^ slid) & moved_bits);
}

/// The SPAN elements from column `x`. Only the columns from `begin` up to `end` are touched.
FUNCTION Lanes load_elements(GLOBAL const uchar* data, SampleGrid grid, int x, int y, int begin, int end) {
  const uint offset = element_offset(grid, x, y);
  switch (span_access(grid, x, begin, end)) {
    case ELEMENTS_WORDS: return load_words(data + offset, offset % 16 == 0);
    case ELEMENTS_TRIPLES: return load_triples(data + offset);
    case ELEMENTS_SHORTS: return load_shorts(data + offset, offset % 8 == 0);
    case ELEMENTS_BYTES: return load_bytes(data + offset);
  }
  int elements[SPAN];
  if (grid.access == ELEMENTS_WORDS) {
    UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) elements[i] =
        x + i >= begin && x + i < end ? *(GLOBAL const int*)(data + (offset + 4 * i)) : 0;
    return to_lanes(elements);
  }
  Lanes loaded = 0;
  KEEP_LOOP for (int b = 0; b < grid.bytes; ++b, data += grid.byte_step) {
    UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) elements[i] =
        x + i >= begin && x + i < end_of_byte(grid, b, end) ? data[offset + i * grid.step] : 0;
    loaded |= to_lanes(elements) << 8 * b;
  }
  return loaded;
}

/// A constant number of rows from `top`, the last one repeated. Where the grid is of whole words or bytes,
/// their loads overlap. Elements beyond its side are 0.
FUNCTION void load_element_rows(Lanes* rows, const int count, GLOBAL const uchar* data, SampleGrid grid,
                                int x, int top) {
  UNROLL
  for (int r = 0; r < count; ++r) prefetch_element(data, grid, x, top + count + r);
  const int access = span_access(grid, x, 0, grid.width);
  const bool in_words = access == ELEMENTS_WORDS &&
                        (WIDE_ACCESS_IS_FREE || (element_offset(grid, x, 0) | grid.stride) % 16 == 0);
  if (in_words) {
    UNROLL
    for (int r = 0; r < count; ++r)
      rows[r] = load_words(data + element_offset(grid, x, min(top + r, grid.height - 1)), true);
  } else if (access == ELEMENTS_BYTES) {
    UNROLL
    for (int r = 0; r < count; ++r)
      rows[r] = load_bytes(data + element_offset(grid, x, min(top + r, grid.height - 1)));
  } else {
    UNROLL_ON_GPU for (int r = 0; r < count; ++r) rows[r] =
        load_elements(data, grid, x, min(top + r, grid.height - 1), 0, grid.width);
  }
}

FUNCTION void store_elements(GLOBAL uchar* data, SampleGrid grid, int x, int y, int begin, int end,
                             Lanes values) {
  const uint offset = element_offset(grid, x, y);
  if (end == grid.width) values = keeping_spare_bits(values, data, grid, x, y);
  switch (span_access(grid, x, begin, end)) {
    case ELEMENTS_WORDS: store_words(data + offset, values, offset % 16 == 0); return;
    case ELEMENTS_TRIPLES: store_triples(data + offset, values); return;
    case ELEMENTS_SHORTS: store_shorts(data + offset, values, offset % 8 == 0); return;
    case ELEMENTS_BYTES: store_bytes(data + offset, values); return;
  }
  int elements[SPAN];
  if (grid.access == ELEMENTS_WORDS) {
    from_lanes(values, elements);
    UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) {
      if (x + i >= begin && x + i < end) *(GLOBAL int*)(data + (offset + 4 * i)) = elements[i];
    }
    return;
  }
  const bool is_whole = IS_CPU_SHAPE && x >= begin && x + SPAN <= end && grid.spare_bits == 0;
  KEEP_LOOP for (int b = 0; b < grid.bytes; ++b, data += grid.byte_step) {
    from_lanes(values >> 8 * b, elements);
    if (is_whole) {
      UNROLL
      for (int i = 0; i < SPAN; ++i) data[offset + i * grid.step] = elements[i];
      continue;
    }
    UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) {
      if (x + i >= begin && x + i < end_of_byte(grid, b, end)) data[offset + i * grid.step] = elements[i];
    }
  }
}

/// Stores lanes down a column. `access` is the grid's own, as a constant where the caller knows it.
FUNCTION void store_column(GLOBAL uchar* target, SampleGrid to, const int access, int column, int top,
                           Lanes values) {
  int elements[SPAN];
  from_lanes(values, elements);
  to.access = access;
  UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) {
    if (top + i < to.height) store_element(target + element_offset(to, column, top + i), to, elements[i]);
  }
}

/// The word that starts with each lane's element.
FUNCTION Lanes gather_words(GLOBAL const uchar* data, SampleGrid grid, Lanes x, Lanes y) {
  int offsets[SPAN], words[SPAN];
  from_lanes(y * (int)grid.stride + x * grid.step, offsets);
  UNROLL
  for (int i = 0; i < SPAN; ++i) words[i] = load_unaligned_word(data + grid.offset + (uint)offsets[i]);
  return to_lanes(words);
}

/// The elements at any columns and rows, all of which are inside the grid.
FUNCTION Lanes gather_elements(GLOBAL const uchar* data, SampleGrid grid, Lanes x, Lanes y) {
  int offsets[SPAN], elements[SPAN];
  from_lanes(y * (int)grid.stride + x * grid.step, offsets);
  data += grid.offset;
  if (grid.access == ELEMENTS_WORDS) {
    UNROLL
    for (int i = 0; i < SPAN; ++i) elements[i] = *(ONE_BY_ONE GLOBAL const int*)(data + (uint)offsets[i]);
    return to_lanes(elements);
  }
  if (grid.access == ELEMENTS_SHORTS) {
    UNROLL
    for (int i = 0; i < SPAN; ++i) elements[i] = *(ONE_BY_ONE GLOBAL const ushort*)(data + (uint)offsets[i]);
    return to_lanes(elements);
  }
  Lanes gathered = 0;
  KEEP_LOOP for (int b = 0; b < grid.bytes; ++b) {
    UNROLL
    for (int i = 0; i < SPAN; ++i) elements[i] = data[(uint)offsets[i]];
    gathered |= to_lanes(elements) << 8 * b;
    data += grid.byte_step;
  }
  return gathered;
}
