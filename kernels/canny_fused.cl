// From a frame to candidate pixels in one kernel, for a GPU, a blur of up to 7 taps and a 3 x 3 Sobel.
//
// A group takes one row of blocks, 120 pixels wide. It puts the luma in local memory, then each thread walks
// down a strip of 4 columns with blur, gradient and thinning in registers; the first and the last of a row
// only feed their neighbours. The arithmetic is in floats, which a GPU has more units for, and is exact:
// every value is a multiple of 1/2 below 2^23, or a whole number below 2^24.
#define MOST_REGISTERS 96

#include "canny/blocks.h"
#include "canny/level_tile.h"

// The group blurs these pixels: a span for each thread, and two rows above and below the blocks.
#define BLURRED_COLUMNS (RIDGE_THREADS * SPAN)
#define BLURRED_ROWS (BLOCK_HEIGHT + 4)
#define LUMA_WORDS (TILE_COLUMNS(BLURRED_COLUMNS, FUSED_RADIUS) / SPAN)

/// A thread's four columns, and one more on each side.
typedef struct {
  float at[6];
} Row;

/// Fills in the outer two from the neighbouring threads. The whole group calls this.
FUNCTION Row with_neighbours(Row row, LOCAL float* exchange) {
  const Neighbours from = shuffle_neighbours(row.at[1], row.at[4], exchange);
  row.at[0] = from.left;
  row.at[5] = from.right;
  return row;
}

/// The blur's weights, and the sums of the rows that it has yet to finish.
typedef struct {
  uint across[4][3];  ///< For each of a thread's columns, the weights of the three words around it.
  float down[FUSED_RADIUS + 1];
  float pending[2 * FUSED_RADIUS][4];
} Blur;

FUNCTION Blur start_blur(FusedGaussian gaussian) {
  // A weight of 256 does not fit in a byte; it stands alone, so half of it moves to the other pass.
  const int halved = gaussian.weight[0] >> 8;
  Blur blur;
  UNROLL
  for (int column = 0; column < 4; ++column) {
    UNROLL
    for (int word = 0; word < 3; ++word) {
      blur.across[column][word] = 0;
      UNROLL
      for (int byte = 0; byte < 4; ++byte) {
        const int distance = max(4 * word + byte - 4 - column, column + 4 - 4 * word - byte);
        if (distance <= FUSED_RADIUS)
          blur.across[column][word] |= (uint)gaussian.weight[distance] >> halved << 8 * byte;
      }
    }
    UNROLL
    for (int i = 0; i < 2 * FUSED_RADIUS; ++i) blur.pending[i][column] = 0;
  }
  UNROLL
  for (int i = 0; i <= FUSED_RADIUS; ++i) blur.down[i] = gaussian.weight[i] << halved;
  return blur;
}

/// Takes in one row of luma. Gives the blurred row FUSED_RADIUS above it, less 128, which gradients ignore.
FUNCTION Row advance_blur(Blur* blur, LOCAL const uint* words) {
  const uint before = words[0], own = words[1], after = words[2];
  Row blurred;
  UNROLL
  for (int c = 0; c < 4; ++c) {
    uint bits =
        add_products(0x4b000000, own, blur->across[c][1]);  // The float 2^23, whose low bits count in ones.
    if (c < 3) bits = add_products(bits, before, blur->across[c][0]);
    if (c > 0) bits = add_products(bits, after, blur->across[c][2]);
    const float across = as_float(bits) - (8388608.0f + 32768.0f);

    const float sum = multiply_add(across, blur->down[FUSED_RADIUS], blur->pending[0][c]);
    UNROLL
    for (int i = 1; i < 2 * FUSED_RADIUS; ++i) {
      blur->pending[i - 1][c] = multiply_add(
          across, blur->down[i < FUSED_RADIUS ? FUSED_RADIUS - i : i - FUSED_RADIUS], blur->pending[i][c]);
    }
    // The half makes rounding to nearest round ties up. Adding and removing 1.5 * 2^23 does the rounding.
    blur->pending[2 * FUSED_RADIUS - 1][c] = multiply_add(across, blur->down[FUSED_RADIUS], 0.5f);
    blurred.at[c + 1] = multiply_add(sum, 1 / 65536.0f, 12582912.0f) - 12582912.0f;
  }
  return blurred;
}

typedef struct {
  float smooth[4];
  float slope[4];
} SobelRow;

/// For each of a thread's six columns, whether it lies just outside the frame and so repeats the edge.
typedef struct {
  bool at[6];
} Repeats;

FUNCTION SobelRow sobel_row(Row own, Repeats repeats) {
  Row blurred;
  UNROLL
  for (int c = 0; c < 6; ++c) blurred.at[c] = repeats.at[c] ? own.at[c == 0 ? 1 : c - 1] : own.at[c];
  SobelRow row;
  UNROLL
  for (int c = 0; c < 4; ++c) {
    row.smooth[c] = multiply_add(blurred.at[c + 1], 2.0f, blurred.at[c] + blurred.at[c + 2]);
    row.slope[c] = blurred.at[c + 2] - blurred.at[c];
  }
  return row;
}

/// What the magnitude of column `c` must exceed to be the ridge along its gradient.
FUNCTION float fused_ridge_limit(Row up, Row row, Row down, const int c, float gx, float gy) {
  const float across = fmax(row.at[c], row.at[c + 2] - 1), upright = fmax(up.at[c + 1], down.at[c + 1] - 1);
  const float diagonal = gx * gy < 0 ? fmax(up.at[c + 2], down.at[c]) : fmax(up.at[c], down.at[c + 2]);
  // For whole numbers from 1 to 1020, neither product comes nearer to a whole number than 2^-12, which is
  // its precision. So the signs are exact whether or not the products are rounded.
  const float steep = multiply_add(fabs(gx), 79109 / 32768.0f, -fabs(gy)) < 0 ? upright : diagonal;
  return multiply_add(fabs(gx), 13573 / 32768.0f, -fabs(gy)) > 0 ? across : steep;
}

/// The operator's weights for the rows above, at and below row `y`. The frame's edge rows repeat, and outside
/// it all are 0.
typedef struct {
  float above;
  float level;
  float below;
} RowWeights;

FUNCTION RowWeights row_weights(int y, int height) {
  const float above = y > 0 && y < height ? 1.0f : 0.0f, below = y >= 0 && y < height - 1 ? 1.0f : 0.0f;
  const RowWeights weights = {above, y >= 0 && y < height ? 4 - above - below : 0.0f, below};
  return weights;
}

/// The ridges of `rows` rows from `top`, in a block's first rows. `is_plain`, a constant, promises squared
/// magnitudes and no border nearby.
FUNCTION Ridges walk_strip(LOCAL const uint* luma, LOCAL float* exchange, CannyPlanes planes,
                           FusedGaussian gaussian, bool squared, Thresholds thresholds, int x, int top,
                           int rows, const bool is_plain) {
  const float low = thresholds.low, high = thresholds.high;
  const int last = planes.width - x;
  // `|g| min(|g|, cap)` is a whole number's square, its size, or outside the frame 0.
  float cap[4];
  UNROLL
  for (int c = 0; c < 4; ++c) cap[c] = x < 0 || c >= last ? 0.0f : squared ? 2048.0f : 1.0f;

  Repeats repeats;
  UNROLL
  for (int c = 0; c < 6; ++c) repeats.at[c] = !is_plain && (c == 0 ? x == 0 : c > 1 && c == last + 1);

  Blur blur = start_blur(gaussian);
  UNROLL
  for (int i = 0; i < 2 * FUSED_RADIUS; ++i) advance_blur(&blur, luma + i * LUMA_WORDS);
  luma += 2 * FUSED_RADIUS * LUMA_WORDS;
  SobelRow above = sobel_row(with_neighbours(advance_blur(&blur, luma), exchange), repeats);
  SobelRow level = sobel_row(with_neighbours(advance_blur(&blur, luma + LUMA_WORDS), exchange), repeats);

  uint candidates[2] = {0, 0}, strong[2] = {0, 0};
  Row up = {{0, 0, 0, 0, 0, 0}}, row = up;
  float gx[4] = {0, 0, 0, 0}, gy[4] = {0, 0, 0, 0};
  // Step i finds the magnitudes of the strip's row i - 1, and the ridges of the row above that.
  UNROLL_ON_NVIDIA(6)  // Unrolling renames registers in place of moving them.
  for (int i = 0; i < BLOCK_HEIGHT + 2; ++i) {
    if (i % 2 == 0 && i >= rows + 2) break;
    const SobelRow below =
        sobel_row(with_neighbours(advance_blur(&blur, luma + (i + 2) * LUMA_WORDS), exchange), repeats);
    const RowWeights weights = row_weights(top + i - 1, planes.height);
    Row down;
    float next_gx[4], next_gy[4];
    UNROLL
    for (int c = 0; c < 4; ++c) {
      float dx, dy;
      if (is_plain) {
        dx = multiply_add(level.slope[c], 2.0f, above.slope[c] + below.slope[c]);
        dy = below.smooth[c] - above.smooth[c];
        down.at[c + 1] = multiply_add(dx, dx, dy * dy);
      } else {
        dx = above.slope[c] * weights.above + level.slope[c] * weights.level + below.slope[c] * weights.below;
        dy = below.smooth[c] * weights.below + level.smooth[c] * (weights.above - weights.below) -
             above.smooth[c] * weights.above;
        down.at[c + 1] = multiply_add(fabs(dx), fmin(fabs(dx), cap[c]), fabs(dy) * fmin(fabs(dy), cap[c]));
      }
      next_gx[c] = dx;
      next_gy[c] = dy;
    }
    down = with_neighbours(down, exchange);

    // Most rows of most pictures have no gradient that counts.
    if (fmax(fmax(row.at[1], row.at[2]), fmax(row.at[3], row.at[4])) > low) {
      UNROLL
      for (int c = 0; c < 4; ++c) {
        const uint bit = 1u << i >> 2 << 16 * (c & 1);
        if (row.at[c + 1] > fmax(fused_ridge_limit(up, row, down, c, gx[c], gy[c]), low))
          candidates[c / 2] |= bit;
        if (row.at[c + 1] > high) strong[c / 2] |= bit;
      }
    }
    UNROLL
    for (int c = 0; c < 4; ++c) {
      gx[c] = next_gx[c];
      gy[c] = next_gy[c];
    }
    above = level;
    level = below;
    up = row;
    row = down;
  }
  const Ridges ridges = {(ulong)candidates[1] << 32 | candidates[0], (ulong)strong[1] << 32 | strong[0]};
  return ridges;
}

/// The group has 1, 2 or 4 rows of threads.
KERNEL find_candidates(GLOBAL const uchar* source, FrameLayout from, Weighing weighing, CannyPlanes planes,
                       FusedGaussian gaussian, int squared, Thresholds thresholds, GLOBAL ulong* edges,
                       GLOBAL ulong* undecided, GLOBAL uint* labels) {
  GROUP_SHARED ByteLanes luma[TILE_CELLS(BLURRED_COLUMNS, BLURRED_ROWS, FUSED_RADIUS) / SPAN];
  GROUP_SHARED float exchange[2 * MOST_STRIPS * SHUFFLE_THREADS];
  GROUP_SHARED Ridges parts[MOST_STRIPS * RIDGE_THREADS];
  const int me = member_x(), top = group_y() * BLOCK_HEIGHT;
  const int left = group_x() * GPU_OWN_COLUMNS - SPAN, x = left + SPAN * me;
  Tile tile = tile_around(left, top - 2, BLURRED_COLUMNS, BLURRED_ROWS, FUSED_RADIUS);
  tile.frame_exceeds_halo = true;
  load_level_tile(luma, tile, source, from, weighing);

  const int rows = BLOCK_HEIGHT >> members_y() / 2, first = member_y() * rows;
  LOCAL const uint* own = luma + first * LUMA_WORDS + me;
  Ridges ridges;
  if (SPECIALISES && squared && left > 0 && left + BLURRED_COLUMNS <= planes.width && top > 0 &&
      top + BLOCK_HEIGHT + 2 <= planes.height) {
    ridges = walk_strip(own, exchange, planes, gaussian, true, thresholds, x, top + first, rows, true);
  } else {
    ridges = walk_strip(own, exchange, planes, gaussian, squared, thresholds, x, top + first, rows, false);
  }
  parts[member()].candidates = ridges.candidates << first;
  parts[member()].strong = ridges.strong << first;
  sync_group();
  if (member_y() > 0 || me == 0 || me == RIDGE_THREADS - 1 || x >= planes.width) return;
  store_block(edges, undecided, labels, block_index(planes, x, top), parts + me, members_y(), RIDGE_THREADS);
}
