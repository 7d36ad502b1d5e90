// Compares each cell of a frame with a background that it learns, and cleans up the cells that differ.
#define BY_FAMILY

#include "arguments/motion.h"
#include "common/load.h"
#include "common/store.h"
#include "labelling/blocks.h"

enum { UNIT_GAIN = 1024, WHITE = 255 << 12, NEAR_WHITE = 248 << 12 };
/// In milliseconds: a newcomer's least stay before it is background, the same if it was so before, and the
/// evidence that makes a background worth remembering.
enum { LEAST_STAY = 300, RETURNING_STAY = 100, MEMORABLE = 1000 };

/// Each four lanes all get their sum.
FUNCTION Lanes sums_of_fours(Lanes v) {
  const Lanes pairs = even_lanes(v) + odd_lanes(v);
  return firsts_of_fours(pairs) + lasts_of_fours(pairs);
}

/// Leaves each cell's mean as a pixel of full-range YUV, and counts the cells by how their light has changed.
KERNEL average_cells(GLOBAL const uchar* source, FrameLayout from, ColorMatrix to_yuv, CellGrid grid,
                     int is_fresh, GLOBAL const int* known, GLOBAL int* cells, GLOBAL uint* gains) {
  GROUP_SHARED uint counts[GAIN_BINS];
  FOR_EACH_IN_GROUP (bin, GAIN_BINS) counts[bin] = 0;
  sync_group();
  FOR_EACH_ACROSS (x, SPAN, thread_y() < grid.rows ? from.width : 0) {
    Lanes outer = 0, middle = 0;
    KEEP_LOOP for (int down = 0; down < MOTION_CELL; down += ROWS) {
      const Patch pixels =
          load_pixels(source, from, place_at(x, thread_y() * MOTION_CELL + down, from.height));
      FOR_EACH_ROW (r) {
        outer += pixels.row[r] & 0xff00ff;
        middle += pixels.row[r] & 0xff00;
      }
    }
    const Lanes means =
        ((sums_of_fours(outer) + 0x80008) >> 4 & 0xff00ff) | ((sums_of_fours(middle) + 0x800) >> 4 & 0xff00);
    int each[SPAN];
    from_lanes(to_yuv.is_identity ? means : apply_matrix(to_yuv, means, means), each);
    UNROLL
    for (int i = 0; i < SPAN; i += MOTION_CELL) {
      const int cell = thread_y() * grid.pitch + (x + i) / MOTION_CELL, luma = each[i] & 255;
      if (x + i >= from.width) break;
      cells[cell] = each[i];
      const int before = is_fresh ? 0 : known[cell] >> 8;
      if (before >= 16 * 16 && before < 240 * 16 && luma < 250)
        add_in_group(counts + min((luma * 16 * GAIN_STEPS + before / 2) / before, GAIN_BINS - 1), 1);
    }
  }
  sync_group();
  FOR_EACH_IN_GROUP (bin, GAIN_BINS) {
    if (counts[bin] != 0) atomic_add(gains + bin, counts[bin]);
  }
}

/// The median, in steps of 1 / UNIT_GAIN. `coarse` has the sums of 16 bins each.
FUNCTION int median_gain(LOCAL const int* counts, LOCAL const int* coarse) {
  int total = 0, bin = 0;
  for (int part = 0; part < GAIN_BINS / 16; ++part) total += coarse[part];
  if (total == 0) return UNIT_GAIN;
  int rest = total / 2;
  for (; rest >= coarse[bin / 16]; bin += 16) rest -= coarse[bin / 16];
  for (; rest >= counts[bin]; ++bin) rest -= counts[bin];
  const int step = UNIT_GAIN / GAIN_STEPS;
  return bin * step - step / 2 + (rest * step + counts[bin] / 2) / counts[bin];
}

FUNCTION Lanes part_of_cell(Lanes pixels, int c) { return (byte_of(pixels, c) - (c == 0 ? 0 : 128)) << 12; }

/// In 16ths of a level.
FUNCTION Lanes distance_between(Lanes a, Lanes b) {
  return 16 * (absolute(byte_of(a, 0) - byte_of(b, 0)) + absolute(byte_of(a, 1) - byte_of(b, 1)) +
               absolute(byte_of(a, 2) - byte_of(b, 2)));
}

FUNCTION Lanes toward(Lanes value, Lanes goal, int rate) {
  return value + ((((goal - value) >> 4) * rate + 64) >> 7);
}

/// Brings what is known up to date, and gives 1 where something moves.
FUNCTION Lanes judged(Lanes* known, Lanes pixels, int gain, MotionStep step) {
  const int change = gain > UNIT_GAIN ? gain - UNIT_GAIN : UNIT_GAIN - gain;
  const bool is_sudden = change > UNIT_GAIN / 20;
  const Mask was_clipped = known[0] >= (is_sudden ? NEAR_WHITE : 2 * WHITE);
  Lanes distance = 0, background = OPAQUE;
  UNROLL
  for (int c = 0; c < 3; ++c) {
    const int zero = c == 0 ? 0 : 128;
    known[c] = bounded(known[c] + (((known[c] >> 4) * (gain - UNIT_GAIN) + 32) >> 6), -zero * 4096,
                       WHITE - zero * 4096);
    const Lanes lack = known[c] - part_of_cell(pixels, c);
    distance += pick(was_clipped, c == 0 ? max(lack, (Lanes)0) : (Lanes)0, absolute(lack)) >> 8;
    background |= (((known[c] + 2048) >> 12) + zero) << 8 * c;
  }
  // No one gain describes a real change of light, so a large one leaves more room.
  const Lanes limit = bounded(known[KNOWN_SPREAD] >> 6, step.least, 4 * step.least) +
                      (((known[0] >> 12) + 32) * min(change, +UNIT_GAIN) * 5 >> 10);
  const Mask differs = distance > limit;
  const Lanes stay = pick(differs & (distance_between(pixels, known[KNOWN_NEWCOMER]) <= limit),
                          known[KNOWN_STAY] + step.interval, 0);
  const Mask returns = (known[KNOWN_FORMER] != 0) & (distance_between(pixels, known[KNOWN_FORMER]) <= limit);
  const Lanes evidence = known[KNOWN_EVIDENCE];
  const Mask settles =
      stay >= min(pick(returns, RETURNING_STAY, max(evidence, (Lanes)LEAST_STAY)), (Lanes)step.learning);

  const int rate = is_sudden ? min(8 * change, 2048) : step.rate;
  UNROLL
  for (int c = 0; c < 3; ++c) {
    const Lanes seen = part_of_cell(pixels, c);
    known[c] = pick(settles, seen, pick(differs, known[c], toward(known[c], seen, rate)));
  }
  // What never stands still, such as leaves in the wind, raises the limit.
  known[KNOWN_SPREAD] =
      pick(stay > 0, known[KNOWN_SPREAD], toward(known[KNOWN_SPREAD], min(distance, limit) << 8, step.rate));
  known[KNOWN_FORMER] =
      pick(settles, pick(returns | (evidence < min(+MEMORABLE, step.learning)), 0, background),
           known[KNOWN_FORMER]);
  known[KNOWN_EVIDENCE] =
      min(pick(settles, pick(returns, step.learning, stay), evidence + pick(differs, 0, step.interval)),
          (Lanes)step.learning);
  known[KNOWN_NEWCOMER] = pick(stay > 0, known[KNOWN_NEWCOMER], pixels);
  known[KNOWN_STAY] = pick(settles, 0, stay);
  return pick(settles, 0, pick(differs, 1, 0));
}

FUNCTION int byte_at(CellGrid grid, int x, int y) {
  return (y + CLEANING_HALO) * (grid.pitch + 2 * CLEANING_HALO) + x + CLEANING_HALO;
}

/// `watched` and `moving` are planes of bytes that are 0 or 1.
KERNEL judge_cells(GLOBAL const int* cells, GLOBAL const uint* gains, CellGrid grid, MotionStep step,
                   GLOBAL const uchar* known, GLOBAL uchar* learnt, GLOBAL const uchar* watched,
                   GLOBAL uchar* moving) {
  GROUP_SHARED int counts[GAIN_BINS];
  GROUP_SHARED int coarse[GAIN_BINS / 16];
  FOR_EACH_IN_GROUP (bin, GAIN_BINS) counts[bin] = gains[bin];
  sync_group();
  FOR_EACH_IN_GROUP (part, GAIN_BINS / 16) {
    int sum = 0;
    for (int bin = 0; bin < 16; ++bin) sum += counts[16 * part + bin];
    coarse[part] = sum;
  }
  sync_group();
  const int gain = median_gain(counts, coarse), y = thread_y(), plane = 4 * grid.pitch * grid.rows;
  FOR_EACH_ACROSS (x, SPAN, y < grid.rows ? grid.columns : 0) {
    const uint offset = 4 * (y * grid.pitch + x);
    const Lanes pixels = load_words((GLOBAL const uchar*)cells + offset, true);
    Lanes facts[KNOWN_PLANES];
    UNROLL
    for (int i = 0; i < KNOWN_PLANES; ++i)
      facts[i] = !step.is_fresh ? load_words(known + (offset + (uint)i * plane), true)
                 : i < 3        ? part_of_cell(pixels, i)
                                : (Lanes)0;
    store_bytes(moving + byte_at(grid, x, y),
                judged(facts, pixels, gain, step) & load_bytes(watched + byte_at(grid, x, y)));
    UNROLL
    for (int i = 0; i < KNOWN_PLANES; ++i) store_words(learnt + (offset + (uint)i * plane), facts[i], true);
  }
}

enum { WINDOW = CLEANED_SIDE + 2 * CLEANING_HALO };

/// A row of a window of bits, with each bit widened to a square.
FUNCTION ulong dilated_row(LOCAL const ulong* rows, int row, int radius) {
  ulong bits = 0;
  for (int other = max(row - radius, 0); other <= min(row + radius, WINDOW - 1); ++other) bits |= rows[other];
  for (int i = 0; i < radius; ++i) bits |= bits << 1 | bits >> 1;
  return bits;
}

/// Drops what is thinner than two cells, closes gaps of up to twice `radius`, and plants the rest. It also
/// clears the gains for the next frame.
KERNEL plant_motion(GLOBAL const ulong* moving, CellGrid cells, int radius, GLOBAL uint* gains,
                    GLOBAL ulong* blocks, GLOBAL uint* labels, GLOBAL uint* areas, GLOBAL uint* orders,
                    BlockGrid grid) {
  GROUP_SHARED ulong rows[WINDOW];
  GROUP_SHARED ulong others[WINDOW];
  FOR_EACH_IN_GROUP (bin, group_x() + group_y() == 0 ? GAIN_BINS : 0) gains[bin] = 0;
  FOR_EACH_IN_GROUP (row, WINDOW) {
    GLOBAL const ulong* bytes = moving + byte_at(cells, group_x() * CLEANED_SIDE - CLEANING_HALO,
                                                 group_y() * CLEANED_SIDE - CLEANING_HALO + row) /
                                             8;
    ulong bits = 0;
    UNROLL
    for (int i = 0; i < WINDOW / 8; ++i) bits |= (ulong)left_column(bytes[i]) << 8 * i;
    rows[row] = bits & bits >> 1;
  }
  sync_group();
  FOR_EACH_IN_GROUP (row, WINDOW) {
    const ulong squares = rows[row] & (rows[max(row - 1, 0)] | rows[min(row + 1, WINDOW - 1)]);
    others[row] = squares | squares << 1;
  }
  sync_group();
  FOR_EACH_IN_GROUP (row, WINDOW) rows[row] = ~dilated_row(others, row, radius);
  sync_group();
  FOR_EACH_IN_GROUP (row, WINDOW) others[row] = ~dilated_row(rows, row, radius);
  sync_group();
  const int side = CLEANED_SIDE / AREA_BLOCK;
  FOR_EACH_IN_GROUP (i, side * side) {
    const int column = group_x() * side + i % side, row = group_y() * side + i / side;
    ulong pixels = 0;
    UNROLL
    for (int y = 0; y < AREA_BLOCK; ++y)
      pixels |=
          (others[CLEANING_HALO + i / side * AREA_BLOCK + y] >> (CLEANING_HALO + i % side * AREA_BLOCK) & 255)
          << 8 * y;
    if (column < grid.columns && row < grid.rows)
      plant_block(blocks, labels, areas, orders, grid, column, row, pixels);
  }
}

KERNEL paint_motion(GLOBAL const ulong* blocks, BlockGrid grid, GLOBAL uchar* target, FrameLayout to) {
  FOR_EACH_PATCH (place, to) {
    const int x = place.x / MOTION_CELL, y = place.y[0] / MOTION_CELL;
    const int bits = (int)(blocks[block_at(grid, x / AREA_BLOCK, y / AREA_BLOCK)] >>
                           (y % AREA_BLOCK * 8 + x % AREA_BLOCK));
    Patch levels;
    FOR_EACH_ROW (r) levels.row[r] = (((Lanes)bits >> (lane_index() >> 2)) & 1) * 255 | OPAQUE;
    store_levels(target, to, place, levels);
  }
}
