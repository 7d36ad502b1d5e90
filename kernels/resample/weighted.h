// Samples whose taps are not all opaque are made again, with their colours weighted by alpha.
#pragma once

#include "common/alpha.h"
#include "resample/taps.h"

enum { WEIGHT_BITS = 14 };

FUNCTION Lanes alphas_under(GLOBAL const uchar* data, Alphas alphas, int sample_type, Lanes x, Lanes y) {
  int columns[SPAN], rows[SPAN];
  from_lanes(x, columns);
  from_lanes(y, rows);
  UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) columns[i] =
      alpha_under(data, alphas, sample_type, columns[i], rows[i]);
  return to_lanes(columns);
}

/// The colours, of elements that hold their alpha or else have it `apart`. An element's own alpha comes out
/// unspecified. `common` gets the bits that all of a lane's alphas have.
FUNCTION Lanes weighted_colors(GLOBAL const uchar* data, SampleGrid grid, Footprint x, Footprint y,
                               Resampling how, const AlphaApart* apart, Lanes* common) {
  const int channels = apart ? 1 : 3, sample_type = apart ? how.sample_type : SAMPLE_8;
  const int color_shift = how.alpha_bits == 255 ? 8 : 0, alpha_shift = 24 - 3 * color_shift;
  Sums sums = no_sums();
  *common = -1;
  KEEP_LOOP for (int j = 0; j < how.taps; ++j) {
    const Lanes rows = fold(y.first + j, grid.height, how.border),
                row_weight = tap_weight(y.fraction, j, how.taps);
    KEEP_LOOP for (int i = 0; i < how.taps; ++i) {
      const Lanes elements = tap_at(data, grid, x.first + i, y.first + j, rows, how.border, how);
      Lanes alphas = elements >> alpha_shift & 255;
      if (apart) {
        const Lanes columns = fold(x.first + i, grid.width, how.border);
        alphas = alphas_under(data, apart->from, sample_type, columns, rows);
        if (how.border == BORDER_FILL)
          alphas = pick((columns == x.first + i) & (rows == y.first + j), alphas, apart->fill);
      }
      const Lanes weight = (tap_weight(x.fraction, i, how.taps) * row_weight + (1 << (23 - WEIGHT_BITS))) >>
                           (24 - WEIGHT_BITS);
      *common &= alphas;
      sums.channel[3] += alphas * weight;
      FOR_EACH_CHANNEL (c, channels)
        sums.channel[c] += premultiplied(elements >> (color_shift + 8 * c) & largest_sample(sample_type),
                                         alphas, sample_type) *
                           weight;
    }
  }
  const Lanes alphas = max(sums.channel[3], (Lanes)0), most = sample_type == SAMPLE_8 ? alphas * 255 : alphas;
  Lanes colors = 0;
  FOR_EACH_CHANNEL (c, channels)
    colors |= unweighted(min(max(sums.channel[c], (Lanes)0), most), alphas, 1 << WEIGHT_BITS, sample_type)
              << (color_shift + 8 * c);
  // Subsampled chroma's taps can all be clear where those of its pixels are not.
  return pick(alphas == 0, how.black, colors);
}

/// From pixels that were resampled without weighting. `common` has the bits that all of a lane's taps have.
FUNCTION Lanes weigh_pixels(Lanes plain, Lanes common, GLOBAL const uchar* data, SampleGrid grid, Footprint x,
                            Footprint y, Resampling how) {
  const Mask is_opaque = (~common & how.alpha_bits) == 0;
  if (every(is_opaque)) return plain;
  const Mask is_clear = (plain & how.alpha_bits) == 0;
  if (!every(is_clear | is_opaque)) {
    grid.access = grid.access == ELEMENTS_WORDS ? ELEMENTS_WORDS : ELEMENTS_ANY;  // It removes code.
    how.sample_type = SAMPLE_8;
    plain =
        pick(is_opaque, plain, weighted_colors(data, grid, x, y, how, 0, &common) | (plain & how.alpha_bits));
  }
  return pick(is_clear, how.black, plain);
}

/// Where alpha is apart, and `found` says that it is not full everywhere, this redoes one grid of colours.
/// The target has its alpha already.
KERNEL weigh_grid(GLOBAL const int* found, int stamp, GLOBAL const uchar* source, SampleGrid from,
                  GLOBAL uchar* target, SampleGrid to, Resampling how, AlphaApart apart,
                  GLOBAL const int* factors) {
  const int largest = largest_sample(how.sample_type);
  const bool is_needed = *found == stamp || apart.fill != largest;
  KEEP_LOOP for (int row = group_x(); row < (is_needed ? to.height : 0); row += groups_x()) {
    KEEP_LOOP for (int left = SPAN * member(); left < to.width; left += SPAN * members()) {
      const Lanes columns = min(left + lane_index(), (Lanes)(to.width - 1));
      const Positions at = positions_of(how, factors, columns, row, how.taps, true);
      Lanes common;
      const Lanes colors = weighted_colors(source, from, footprint(at.x, how.taps), footprint(at.y, how.taps),
                                           how, &apart, &common);
      const Lanes plain = decode(load_elements(target, to, left, row, 0, to.width), how.sample_type);
      const Mask is_clear = alphas_under(target, apart.to, how.sample_type, columns, row) == 0;
      const Lanes weighted =
          pick(is_clear, how.black, pick((common == largest) | (at.hidden < 0), plain, colors));
      store_elements(target, to, left, row, 0, to.width, encode(weighted, how.sample_type));
    }
  }
}
