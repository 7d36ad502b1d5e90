// From a sensor's mosaic to colours. A group corrects a tile of samples in local memory, and interpolates
// there.
#define BY_FAMILY

#include "arguments/debayer.h"
#include "common/deep.h"
#include "debayer/batches.h"

#define MOSAIC_COLUMNS (IS_CPU_SHAPE ? CPU_MOSAIC_COLUMNS : GPU_MOSAIC_COLUMNS)
#define MOSAIC_ROWS(digits) ((IS_CPU_SHAPE ? CPU_MOSAIC_ROWS : GPU_MOSAIC_ROWS) / (digits))
#define MOSAIC_SPANS (MOSAIC_COLUMNS / SPAN)
#define MOSAIC_CELLS(digits) TILE_CELLS(MOSAIC_COLUMNS, MOSAIC_ROWS(digits), 2)
#define PITCH TILE_COLUMNS(MOSAIC_COLUMNS, 2)

FUNCTION Tile mosaic_tile(int column, int row, const int digits) {
  return tile_around(column * MOSAIC_COLUMNS, row * MOSAIC_ROWS(digits), MOSAIC_COLUMNS, MOSAIC_ROWS(digits),
                     2);
}

/// Not as one test of the lowest bit, which Oclgrind 21.10 gets wrong.
FUNCTION Mask green_lanes(int green_first, int y) { return (lane_index() & 1) != ((y ^ green_first) & 1); }

FUNCTION Lanes corrected(Lanes samples, int y, Mosaic mosaic) {
  const Mask is_green = green_lanes(mosaic.green_first, y);
  const Correction other = y % 2 == 0 ? mosaic.of_even_rows : mosaic.of_odd_rows;
  const Lanes light =
      min(max(samples - mosaic.black, (Lanes)0), pick(is_green, mosaic.green.limit, other.limit));
  return min(light * pick(is_green, mosaic.green.gain, other.gain), (Lanes)mosaic.top);
}

/// A processor spends more on finding a span than on loading it. The last span of a row may overlap the one
/// before.
FUNCTION void load_plain_rows(LOCAL ShortCell* cells, Tile tile, GLOBAL const uchar* source,
                              SampleGrid from) {
  const int end = min(tile.left + tile.columns, from.width), first = min(max(tile.left, 0), end - SPAN);
  for (int y = tile.top; y < tile.top + tile.rows; ++y) {
    GLOBAL const uchar* row = source + element_offset(from, 0, stand_in(tile, y, from.height));
    for (int next = first; next < end; next += SPAN) {
      const int x = min(next, end - SPAN);
      prefetch_element(source, from, x, y + 4);
      store_short_cells(cells + cell_at(tile, x, y), load_bytes_as_shorts(row + x) << (DIGIT_BITS - 8));
    }
  }
  fill_border(cells, sizeof(ShortCell), tile, from.width);
}

/// Each of the constant number of `digits` has its own MOSAIC_CELLS. A reflection keeps each sample's colour.
FUNCTION void load_mosaic(LOCAL ShortCell* cells, const int digits, Tile tile, GLOBAL const uchar* source,
                          SampleGrid from, Mosaic mosaic) {
  const int dropped = DEEP_INPUT_BITS - digits * DIGIT_BITS;
  const bool is_plain = digits == 1 && !mosaic.is_corrected;
  if (IS_CPU_SHAPE && is_plain && from.width >= SPAN) {
    load_plain_rows(cells, tile, source, from);
    return;
  }
  FOR_EACH_BATCH(first, tile) {
    Lanes loaded[SPANS_IN_FLIGHT];
    load_batch(loaded, first, tile, source, from, mosaic.sample_type);
    if (is_plain) {
      FOR_EACH_IN_BATCH(j, span, first, tile)
      store_short_cells(cells + span * SPAN, to_shorts(loaded[j]) << (DIGIT_BITS - 8));
      continue;
    }
    FOR_EACH_IN_BATCH(j, span, first, tile) {
      const Lanes value =
          (corrected(loaded[j], span / (PITCH / SPAN), mosaic) + (1 << (dropped - 1))) >> dropped;
      FOR_EACH_PART(digit, digits)
      store_short_cells(cells + digit * MOSAIC_CELLS(digits) + span * SPAN,
                        to_shorts(value >> digit * DIGIT_BITS & ((1 << DIGIT_BITS) - 1)));
    }
  }
  FOR_EACH_PART(digit, digits)
  fill_border(cells + digit * MOSAIC_CELLS(digits), sizeof(ShortCell), tile, from.width);
}

FUNCTION Shorts pair_around(LOCAL const ShortCell* cell, int distance) {
  return load_short_cells(cell - distance) + load_short_cells(cell + distance);
}

/// In sixteenths: the colour of the even rows, green, and the colour of the odd rows. Only the parity of `y`
/// counts.
FUNCTION void interpolate(Shorts* colors, LOCAL const ShortCell* cell, int y, const int green_first,
                          const bool is_malvar) {
  const Shorts own = load_short_cells(cell), beside = pair_around(cell, 1),
               upright = pair_around(cell, PITCH);
  const Shorts diagonal = pair_around(cell - PITCH, 1) + pair_around(cell + PITCH, 1);
  // The two colours that a green sample lacks, and the two that another one lacks.
  Shorts of_row = beside << 3, of_column = upright << 3, green = (beside + upright) << 2,
         opposite = diagonal << 2;
  if (is_malvar) {
    const Shorts far_beside = pair_around(cell, 2), far_upright = pair_around(cell, 2 * PITCH);
    const Shorts peak = (own << 2) - far_beside - far_upright, ridge = own * (short)10 - (diagonal << 1);
    of_row += ridge - (far_beside << 1) + far_upright;
    of_column += ridge - (far_upright << 1) + far_beside;
    green += peak << 1;
    opposite += peak * (short)3;
  }
  const Mask is_green = green_lanes(green_first, y);
  const Shorts in_this_row = pick_shorts(is_green, of_row, own << 4),
               in_next_row = pick_shorts(is_green, of_column, opposite);
  colors[0] = y % 2 == 0 ? in_this_row : in_next_row;
  colors[1] = pick_shorts(is_green, own << 4, green);
  colors[2] = y % 2 == 0 ? in_next_row : in_this_row;
}

FUNCTION Patch interpolate_patch(LOCAL const ShortCell* cell, const int green_first, const bool is_malvar) {
  const int shift = 4 + DIGIT_BITS - 8;
  Patch pixels;
  FOR_EACH_ROW (r) {
    Shorts colors[3];
    interpolate(colors, cell + r * PITCH, r, green_first, is_malvar);
    FOR_EACH_PART(c, 3) colors[c] = (colors[c] + (short)(1 << (shift - 1))) >> (short)shift;
    pixels.row[r] = pack_opaque(colors[0], colors[1], colors[2]);
  }
  return pixels;
}

/// A GPU leaves out the filters that a lane does not need, if it knows the lane's colour.
FUNCTION Patch interpolate_by_pattern(LOCAL const ShortCell* cell, const bool is_malvar, Mosaic mosaic) {
  if (IS_CPU_SHAPE) return interpolate_patch(cell, mosaic.green_first, is_malvar);
  return mosaic.green_first ? interpolate_patch(cell, 1, is_malvar) : interpolate_patch(cell, 0, is_malvar);
}

KERNEL debayer_bytes(GLOBAL const uchar* source, SampleGrid from, Mosaic mosaic, ColorMatrix matrix,
                     GLOBAL uchar* target, FrameLayout to) {
  GROUP_SHARED ShortCell cells[MOSAIC_CELLS(1)] __attribute__((aligned(16)));
  const Tile tile = mosaic_tile(group_x(), group_y(), 1);
  load_mosaic(cells, 1, tile, source, from, mosaic);
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, MOSAIC_SPANS * (MOSAIC_ROWS(1) / ROWS)) {
    const int column = i % MOSAIC_SPANS * SPAN, row = i / MOSAIC_SPANS * ROWS;
    const Place place =
        place_at(group_x() * MOSAIC_COLUMNS + column, group_y() * MOSAIC_ROWS(1) + row, to.height);
    if (place.x >= to.width || group_y() * MOSAIC_ROWS(1) + row >= to.height) continue;
    prefetch_element(source, from, place.x + MOSAIC_COLUMNS, place.y[0] + 2 + i % 2);
    LOCAL const ShortCell* cell = cells + (row + 2) * PITCH + HALO_COLUMNS(2) + column;
    Patch pixels = mosaic.is_malvar ? interpolate_by_pattern(cell, true, mosaic)
                                    : interpolate_by_pattern(cell, false, mosaic);
    if (to.chroma_shift_x) {
      FOR_EACH_ROW (r) {
        const Lanes own = pixels.row[r], even = pixels.row[r & ~1];
        pixels.row[r] = repeat_last_column(place.y[0] + r < to.height ? own : even, place.x, to.width);
      }
    }
    store_pixels(target, to, place, convert_patch(pixels, matrix, false));
  }
}

KERNEL debayer_deep(GLOBAL const uchar* source, SampleGrid from, Mosaic mosaic, DeepMatrix matrix,
                    GLOBAL uchar* target, FrameLayout to) {
  GROUP_SHARED ShortCell cells[2 * MOSAIC_CELLS(2)] __attribute__((aligned(16)));
  if (!MAY_BE_DEEP) return;
  const Tile tile = mosaic_tile(group_x(), group_y(), 2);
  load_mosaic(cells, 2, tile, source, from, mosaic);
  const int largest = largest_sample(to.sample_type), shift = 4 + 2 * DIGIT_BITS - bits_of(to.sample_type);
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, MOSAIC_SPANS * (MOSAIC_ROWS(2) / 2)) {
    const int x = group_x() * MOSAIC_COLUMNS + i % MOSAIC_SPANS * SPAN,
              top = group_y() * MOSAIC_ROWS(2) + i / MOSAIC_SPANS * 2;
    FOR_EACH_DEEP_SPAN_FROM(place, to, x, top) {
      if (place.x != x) break;
      Shorts digits[2][3];
      FOR_EACH_PART(d, 2)
      interpolate(digits[d], cells + d * MOSAIC_CELLS(2) + cell_at(tile, x, place.y), place.y,
                  mosaic.green_first, mosaic.is_malvar);
      DeepSpan rgb;
      FOR_EACH_PART(c, 3) {
        const Lanes sum =
            from_shorts(digits[1][c]) * (1 << DIGIT_BITS) + from_shorts(digits[0][c]) + (1 << (shift - 1));
        rgb.part[c] = repeat_last_column(bounded(sum >> shift, 0, largest), x, to.width);
      }
      rgb.part[3] = largest;
      store_deep(target, to, &place, convert_deep_span(rgb, matrix));
    }
  }
}
