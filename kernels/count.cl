// Histograms of a frame's levels or components.
#define BY_FAMILY

#include "arguments/count.h"
#include "common/grid.h"
#include "common/load.h"

#define NOT_COUNTED BINS  // One more bin per channel takes these, which saves a branch.
#define BIN_PITCH (BINS + 1)

/// How many bytes into a channel's bins each pixel's bin is.
FUNCTION Lanes bin_offsets(Lanes pixels, int channel) { return scaled_byte_of(pixels, channel, 4); }

/// 1 for each pixel that counts.
FUNCTION Patch counted_pixels(Patch pixels, int x, int y, Counting counting) {
  const Lanes columns = x + lane_index();
  const Lanes across = pick((columns >= counting.left) & (columns < counting.right), 1, 0);
  const int visible = counting.skip_transparent ? 0 : 1;
  Patch counted;
  FOR_EACH_ROW (r) {
    const int down = y + r >= counting.top && y + r < counting.bottom ? 1 : 0;
    counted.row[r] = pick((alpha_of(pixels.row[r]) | visible) != 0, across & down, 0);
  }
  return counted;
}

/// A shared chroma sample counts once, at its top left pixel, if any of its pixels does.
FUNCTION Lanes counted_chroma(Patch counted, const int r, FrameLayout frame) {
  const Lanes rows = frame.chroma_shift_y ? counted.row[r] | counted.row[r ^ 1] : counted.row[r];
  return (rows | odd_lanes(rows)) & (lane_index() + 1) & 1;
}

FUNCTION bool is_flat(Patch pixels, int* pixel) {
  int first[SPAN];
  from_lanes(pixels.row[0], first);
  *pixel = first[0];
  Lanes differences = 0;
  FOR_EACH_ROW (r) differences |= pixels.row[r] ^ first[0];
  return every(differences == 0);
}

/// A patch in which every pixel counts, in every channel.
FUNCTION void tally_whole(LOCAL uint* bins, Patch pixels, int channels) {
  int pixel;
  if (is_flat(pixels, &pixel)) {  // Adding to one bin from many threads is the slowest case.
    for (int c = 0; c < channels; ++c)
      add_in_group(bins + c * BIN_PITCH + (pixel >> 8 * c & 255), SPAN * ROWS);
    return;
  }
  UNROLL
  for (int c = 0; c < MAX_CHANNELS; ++c) {
    if (c < channels)
      FOR_EACH_ROW (r) count_in_group(bins + c * BIN_PITCH, bin_offsets(pixels.row[r], c));
  }
}

FUNCTION void tally_part(LOCAL uint* bins, Patch pixels, Patch counted, FrameLayout frame,
                         Counting counting) {
  KEEP_LOOP for (int c = 0; c < counting.channels; ++c) {
    const bool shared = c > 0 && counting.chroma_as_stored;
    FOR_EACH_ROW (r) {
      if (shared && (r & frame.chroma_shift_y)) continue;
      const Lanes counts = shared ? counted_chroma(counted, r, frame) : counted.row[r];
      count_in_group(bins + c * BIN_PITCH, pick(counts != 0, bin_offsets(pixels.row[r], c), 4 * NOT_COUNTED));
    }
  }
}

/// Any number of groups share the region. Each counts in local memory, then adds its bins to `totals`. The
/// launch also zeroes `next_totals`, so that the next one needs no command for that.
KERNEL count(GLOBAL const uchar* source, FrameLayout frame, Weighing weighing, Counting counting,
             GLOBAL uint* totals, GLOBAL uint* next_totals) {
  GROUP_SHARED uint bins[MAX_CHANNELS * BIN_PITCH];
  FOR_EACH_IN_GROUP (i, MAX_CHANNELS * BIN_PITCH) bins[i] = 0;
  sync_group();

  const int left = counting.left / SPAN * SPAN, top = counting.top / ROWS * ROWS;
  const int across = max((counting.right - left + SPAN - 1) / SPAN, 1);
  const int first = group_x() * members() + member(), step = groups_x() * members();
  const int step_x = step % across, step_y = step / across;
  // A CPU thread takes whole rows; a GPU's threads walk the region's patches side by side.
  int column = members() == 1 ? 0 : first % across, row = members() == 1 ? first : first / across;
  // Upward, so that a GPU's cache holds the rows that the kernels before and after this one need.
  const int rows = (counting.bottom - top + ROWS - 1) / ROWS;
  while (row < rows) {
    const int x = left + column * SPAN, y = top + (IS_CPU_SHAPE ? row : rows - 1 - row) * ROWS;
    const Patch stored = load_pixels(source, frame, place_at(x, y, frame.height));
    const Patch pixels = counting.channels == 1
                             ? to_levels(stored, frame, weighing)
                             : convert_patch(stored, weighing.to_rgb, frame.chroma_shift_x);
    if (x >= counting.left && x + SPAN <= counting.right && y >= counting.top &&
        y + ROWS <= counting.bottom && !counting.skip_transparent && !counting.chroma_as_stored) {
      tally_whole(bins, pixels, counting.channels);
    } else {
      tally_part(bins, pixels, counted_pixels(pixels, x, y, counting), frame, counting);
    }

    column += members() == 1 ? 1 : step_x;
    row += members() == 1 ? 0 : step_y;
    if (column >= across) {
      column -= across;
      row += members() == 1 ? step : 1;
    }
  }
  sync_group();

  FOR_EACH_IN_GROUP (i, MAX_CHANNELS * BINS) {
    const uint amount = bins[i + i / BINS];
    if (amount != 0) atomic_add(totals + i, amount);
    if (group_x() == 0) next_totals[i] = 0;
  }
}

/// As count, for a whole plane of bytes whose elements are four pixels each. A processor keeps the bytes of a
/// word in bins of their own, so that equal neighbours do not wait for one another.
KERNEL count_words(GLOBAL const uchar* source, SampleGrid from, int is_limited, GLOBAL uint* totals,
                   GLOBAL uint* next_totals) {
  enum { COPIES = IS_CPU_SHAPE ? 4 : 1, ROWS_AT_ONCE = GPU_COUNTED_ROWS };
  GROUP_SHARED uint bins[COPIES * BINS];
  FOR_EACH_IN_GROUP (i, COPIES * BINS) bins[i] = 0;
  sync_group();

  const int share = IS_CPU_SHAPE ? CPU_COUNTED_ROWS : GPU_COUNTED_ROWS,
            end = min((thread_y() + 1) * share, from.height);
  KEEP_LOOP for (int top = thread_y() * share; top < end; top += ROWS_AT_ONCE) {
    FOR_EACH_ACROSS (x, SPAN, from.width) {
      Lanes words[ROWS_AT_ONCE];
      load_element_rows(words, ROWS_AT_ONCE, source, from, x, top);
      const int unread = 4 * (x + SPAN - from.width) + count_bits((uint)from.spare_bits) / 8;
      UNROLL
      for (int r = 0; r < ROWS_AT_ONCE; ++r) {
        if (top + r >= end) break;
        if (unread > 0) words[r] &= ~spare_bits_at(from, x);
        UNROLL
        for (int b = 0; b < 4; ++b) count_in_group(bins + b % COPIES * BINS, bin_offsets(words[r], b));
        if (unread > 0) add_in_group(bins, -unread);  // They were counted as zeros.
      }
    }
  }
  sync_group();

  FOR_EACH_IN_GROUP (i, BINS) {
    uint amount = 0;
    for (int copy = 0; copy < COPIES; ++copy) amount += bins[copy * BINS + i];
    if (amount != 0) atomic_add(totals + (is_limited ? first_lane(to_full_range(i)) : i), amount);
  }
  FOR_EACH_IN_GROUP (i, group_x() == 0 && group_y() == 0 ? MAX_CHANNELS * BINS : 0) next_totals[i] = 0;
}
