// From a sensor's mosaic to colours. A group corrects a tile of samples in local memory, and interpolates
// there.
#include "arguments/debayer.h"
#include "common/deep.h"
#include "common/tile.h"

#define MOSAIC_COLUMNS (IS_CPU_SHAPE ? CPU_MOSAIC_COLUMNS : GPU_MOSAIC_COLUMNS)
#define MOSAIC_ROWS (IS_CPU_SHAPE ? CPU_MOSAIC_ROWS : GPU_MOSAIC_ROWS)
#define MOSAIC_SPANS (MOSAIC_COLUMNS / SPAN)
#define MOSAIC_CELLS TILE_CELLS(MOSAIC_COLUMNS, MOSAIC_ROWS, 2)
#define PITCH TILE_COLUMNS(MOSAIC_COLUMNS, 2)

FUNCTION Tile tile_of_group() {
  return tile_around(group_x() * MOSAIC_COLUMNS, group_y() * MOSAIC_ROWS, MOSAIC_COLUMNS, MOSAIC_ROWS, 2,
                     HALO_REFLECT, 0);
}

FUNCTION Mask green_lanes(int green_first, int y) { return ((lane_index() ^ y ^ green_first) & 1) != 0; }

/// A reflection keeps each sample's colour, so the halo is corrected as the rest is.
FUNCTION void load_mosaic(LOCAL int* cells, Tile tile, GLOBAL const uchar* source, SampleGrid from,
                          Mosaic mosaic) {
  load_element_tile(cells, tile, source, from, mosaic.sample_type);
  FOR_EACH_IN_GROUP (span, mosaic.is_corrected ? MOSAIC_CELLS / SPAN : 0) {
    const int y = span / (PITCH / SPAN);
    const Mask is_green = green_lanes(mosaic.green_first, y);
    const Correction other = (y & 1) == mosaic.red_row ? mosaic.red : mosaic.blue;
    const Lanes above_black = max(load_local_words(cells + span * SPAN) - mosaic.black, (Lanes)0);
    const Lanes gained = min(above_black, pick(is_green, mosaic.green.limit, other.limit)) *
                         pick(is_green, mosaic.green.gain, other.gain);
    store_local_words(cells + span * SPAN, min(gained, (Lanes)mosaic.top) >> MOSAIC_HEADROOM);
  }
  sync_group();
}

FUNCTION Lanes pair_around(LOCAL const int* cell, int distance) {
  return load_local_words(cell - distance) + load_local_words(cell + distance);
}

/// R, G and B, rounded but not clamped. Only the parity of `y` counts.
FUNCTION DeepSpan interpolate(LOCAL const int* cell, int y, const int green_first, const bool is_malvar,
                              Mosaic mosaic) {
  const Lanes own = load_local_words(cell), beside = pair_around(cell, 1), upright = pair_around(cell, PITCH);
  const Lanes diagonal = pair_around(cell - PITCH, 1) + pair_around(cell + PITCH, 1);
  // In sixteenths: the two colours that a green sample lacks, and the two that another one lacks.
  Lanes of_row = 8 * beside, of_column = 8 * upright, green = 4 * (beside + upright), opposite = 4 * diagonal;
  if (is_malvar) {
    const Lanes far_beside = pair_around(cell, 2), far_upright = pair_around(cell, 2 * PITCH);
    const Lanes peak = 4 * own - far_beside - far_upright, ridge = 10 * own - 2 * diagonal;
    of_row += ridge - 2 * far_beside + far_upright;
    of_column += ridge - 2 * far_upright + far_beside;
    green += 2 * peak;
    opposite += 3 * peak;
  }
  const Mask is_green = green_lanes(green_first, y);
  const Lanes in_this_row = pick(is_green, of_row, 16 * own),
              in_next_row = pick(is_green, of_column, opposite);
  const bool has_red = (y & 1) == mosaic.red_row;
  DeepSpan rgb;
  rgb.part[0] = has_red ? in_this_row : in_next_row;
  rgb.part[1] = pick(is_green, 16 * own, green);
  rgb.part[2] = has_red ? in_next_row : in_this_row;
  rgb.part[3] = 0;
  FOR_EACH_PART(c, 3) rgb.part[c] = (rgb.part[c] + (8 << mosaic.fraction_bits)) >> (4 + mosaic.fraction_bits);
  return rgb;
}

FUNCTION Patch interpolate_patch(LOCAL const int* cell, const int green_first, const bool is_malvar,
                                 Mosaic mosaic) {
  Patch pixels;
  FOR_EACH_ROW (r) {
    const DeepSpan rgb = interpolate(cell + r * PITCH, r, green_first, is_malvar, mosaic);
    pixels.row[r] = pack_saturated(rgb.part[0], rgb.part[1], rgb.part[2], OPAQUE);
  }
  return pixels;
}

/// A GPU leaves out the filters that a lane does not need, if it knows the lane's colour.
FUNCTION Patch interpolate_by_pattern(LOCAL const int* cell, const bool is_malvar, Mosaic mosaic) {
  if (IS_CPU_SHAPE) return interpolate_patch(cell, mosaic.green_first, is_malvar, mosaic);
  return mosaic.green_first ? interpolate_patch(cell, 1, is_malvar, mosaic)
                            : interpolate_patch(cell, 0, is_malvar, mosaic);
}

KERNEL debayer(GLOBAL const uchar* source, SampleGrid from, Mosaic mosaic, ColorMatrix matrix,
               GLOBAL uchar* target, FrameLayout to) {
  GROUP_SHARED int cells[MOSAIC_CELLS] __attribute__((aligned(16)));
  const Tile tile = tile_of_group();
  load_mosaic(cells, tile, source, from, mosaic);
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, MOSAIC_SPANS * (MOSAIC_ROWS / ROWS)) {
    const int column = i % MOSAIC_SPANS * SPAN, row = i / MOSAIC_SPANS * ROWS;
    const Place place =
        place_at(group_x() * MOSAIC_COLUMNS + column, group_y() * MOSAIC_ROWS + row, to.height);
    if (place.x >= to.width || group_y() * MOSAIC_ROWS + row >= to.height) continue;
    LOCAL const int* cell = cells + (row + 2) * PITCH + HALO_COLUMNS(2) + column;
    Patch pixels = mosaic.is_malvar ? interpolate_by_pattern(cell, true, mosaic)
                                    : interpolate_by_pattern(cell, false, mosaic);
    if (to.chroma_shift_x) {
      FOR_EACH_ROW (r)
        pixels.row[r] = repeat_last_column(place.y[0] + r < to.height ? pixels.row[r] : pixels.row[r & ~1],
                                           place.x, to.width);
    }
    store_pixels(target, to, place, convert_patch(pixels, matrix, false));
  }
}

KERNEL debayer_deep(GLOBAL const uchar* source, SampleGrid from, Mosaic mosaic, DeepMatrix matrix,
                    GLOBAL uchar* target, FrameLayout to) {
  GROUP_SHARED int cells[MOSAIC_CELLS] __attribute__((aligned(16)));
  const Tile tile = tile_of_group();
  load_mosaic(cells, tile, source, from, mosaic);
  const int largest = largest_sample(to.sample_type);
  KEEP_LOOP
  FOR_EACH_IN_GROUP (i, MOSAIC_SPANS * (MOSAIC_ROWS / 2)) {
    const int x = group_x() * MOSAIC_COLUMNS + i % MOSAIC_SPANS * SPAN,
              top = group_y() * MOSAIC_ROWS + i / MOSAIC_SPANS * 2;
    KEEP_LOOP for (DeepPlace place = deep_place_at(x, top, to); place.x == x && x < to.width;
                   place = next_deep_place(place, to)) {
      DeepSpan rgb = interpolate(cells + cell_at(tile, x, place.y), place.y, mosaic.green_first,
                                 mosaic.is_malvar, mosaic);
      FOR_EACH_PART(c, 3) rgb.part[c] = repeat_last_column(bounded(rgb.part[c], 0, largest), x, to.width);
      rgb.part[3] = largest;
      store_deep(target, to, &place, convert_deep_span(rgb, matrix));
    }
  }
}
