// Finds and measures the largest connected areas among planted blocks, in five launches whatever their
// shapes.
#include "labelling/blocks.h"
#include "labelling/forest.h"

#define IS_KEPT 0x80000000u  // In a root's area, beside the number of its record.

/// A group adds up what it has of a tree before it tells the root, so that a large area costs few atomics.
/// Each thread names one tree for that, and the greatest root gets a slot.
enum { SLOTS = 256, DIGITS = 256 };

FUNCTION int slot_of(uint root) { return rank_of(root) >> 24; }

/// Visits the blocks of the group's tile, once for each thread that shares them. Those beyond the picture are
/// the first of its border, which is empty.
#define FOR_EACH_SHARE(i, grid) FOR_EACH_IN_GROUP (i, AREA_TILE * AREA_TILE << (grid).sharing)
#define share_of(i) ((i) / (AREA_TILE * AREA_TILE))
#define column_of(i) (group_x() * AREA_TILE + (i) % AREA_TILE)
#define row_of(i) (group_y() * AREA_TILE + (i) / AREA_TILE % AREA_TILE)
#define index_of(i, grid) \
  (column_of(i) < (grid).columns && row_of(i) < (grid).rows ? block_at(grid, column_of(i), row_of(i)) : 0)
#define FOR_EACH_PIECE(piece, i, pieces, grid) \
  for (int piece = share_of(i); piece < (pieces); piece += 1 << (grid).sharing)

FUNCTION int pieces_of(GLOBAL const ulong* blocks, BlockGrid grid, int index) {
  return (int)word_of(blocks, grid, index, BLOCK_PIECES);
}

FUNCTION uint label_at(GLOBAL const ulong* blocks, BlockGrid grid, int index, int pixel) {
  const int pieces = pieces_of(blocks, grid, index);
  int number = 0;
  for (int bit = 0; pieces > 1 << bit; ++bit)
    number |= (int)(word_of(blocks, grid, index, BLOCK_NUMBERS + bit) >> pixel & 1) << bit;
  return number * grid.blocks + index;
}

FUNCTION ulong piece_of(GLOBAL const ulong* blocks, BlockGrid grid, int index, int number, int pieces) {
  ulong piece = blocks[index];
  for (int bit = 0; pieces > 1 << bit; ++bit)
    piece &= word_of(blocks, grid, index, BLOCK_NUMBERS + bit) ^ (number >> bit & 1 ? 0 : ~0ul);
  return piece;
}

KERNEL join_blocks(GLOBAL const ulong* blocks, GLOBAL uint* labels, BlockGrid grid, GLOBAL uint* results) {
  if (group_x() + group_y() + member() == 0) ((GLOBAL AreaCounts*)results)->count = 0;
  FOR_EACH_SHARE (i, grid) {
    const int index = index_of(i, grid), above = index - grid.columns - 2;
    if (index == 0) continue;
    const ulong own = blocks[index];
    if (IS_CPU_SHAPE && own == 0) continue;  // A GPU gains more from loading all at once.
    const uint left = left_column(blocks[index - 1] >> 7) << 1;
    const uint top =
        (uint)(blocks[above - 1] >> 63 | blocks[above] >> 56 << 1 | (blocks[above + 1] >> 56 & 1) << 9);
    ulong contacts = side_contacts(left_column(own), left, 8) | side_contacts((uint)own & 255, top, 8) << 32;
    if (!grid.joins_corners) contacts &= 0xff000000ff00ul;
    if (grid.sharing > 0)
      contacts &= (ulong)(grid.sharing == 1 ? 0xffffff : 0x0f0f0f << (share_of(i) & 2) * 2)
                  << (share_of(i) & 1) * 32;
    for (; contacts != 0; contacts &= contacts - 1) {
      const int contact = lowest_bit(contacts), along = contact & 7, theirs = along + (contact >> 3 & 3) - 1;
      const bool is_top = contact >= 32;
      const int other = is_top ? above + (theirs >> 3) : index - 1;
      unite(labels, label_at(blocks, grid, index, is_top ? along : 8 * along),
            label_at(blocks, grid, other, is_top ? 56 + (theirs & 7) : 8 * theirs + 7));
    }
  }
}

KERNEL sum_areas(GLOBAL const ulong* blocks, GLOBAL uint* labels, GLOBAL uint* areas, GLOBAL uint* orders,
                 BlockGrid grid) {
  GROUP_SHARED int roots[SLOTS];
  GROUP_SHARED uint sums[SLOTS];
  GROUP_SHARED int firsts[SLOTS];
  FOR_EACH_IN_GROUP (slot, SLOTS) roots[slot] = firsts[slot] = sums[slot] = 0;
  sync_group();
  FOR_EACH_SHARE (i, grid) {
    const int index = index_of(i, grid);
    if (pieces_of(blocks, grid, index) <= share_of(i)) continue;
    const uint label = share_of(i) * grid.blocks + index, root = find_root(labels, label);
    if (root != label) store_relaxed(labels + label, root);
    raise_in_group(roots + slot_of(root), root);
  }
  sync_group();
  FOR_EACH_SHARE (i, grid) {
    const int index = index_of(i, grid), pieces = pieces_of(blocks, grid, index);
    FOR_EACH_PIECE(piece, i, pieces, grid) {
      const uint label = piece * grid.blocks + index, root = find_root(labels, label);
      if (root == label) continue;
      store_relaxed(labels + label, root);
      if ((uint)roots[slot_of(root)] == root) {
        add_in_group(sums + slot_of(root), areas[label]);
        raise_in_group(firsts + slot_of(root), orders[label]);
      } else {
        atomic_add(areas + root, areas[label]);
        atomic_max(orders + root, orders[label]);
      }
    }
  }
  sync_group();
  FOR_EACH_IN_GROUP (slot, SLOTS) {
    if (sums[slot] == 0) continue;
    atomic_add(areas + roots[slot], sums[slot]);
    atomic_max(orders + roots[slot], (uint)firsts[slot]);
  }
}

/// A candidate is its root, and a key that is greater for the area that comes first.
KERNEL list_areas(GLOBAL const ulong* blocks, GLOBAL const uint* labels, GLOBAL const uint* areas,
                  GLOBAL const uint* orders, BlockGrid grid, int least, int most, GLOBAL ulong* keys,
                  GLOBAL uint* roots, GLOBAL uint* results) {
  FOR_EACH_SHARE (i, grid) {
    const int index = index_of(i, grid), pieces = pieces_of(blocks, grid, index);
    FOR_EACH_PIECE(piece, i, pieces, grid) {
      const uint label = piece * grid.blocks + index, area = areas[label];
      if (labels[label] != label || area < (uint)least || area > (uint)most) continue;
      const uint candidate = atomic_add(&((GLOBAL AreaCounts*)results)->count, 1u);
      keys[candidate] = (ulong)area << ORDER_BITS | orders[label];
      roots[candidate] = label;
    }
  }
}

/// One group gives records to the greatest keys: at least `wanted` of them, and no more than `room`. It
/// narrows a range of keys, a digit at a time, until few enough are above its start.
KERNEL choose_areas(GLOBAL const ulong* keys, GLOBAL const uint* roots, GLOBAL uint* areas, int wanted,
                    int room, GLOBAL uint* results) {
  GROUP_SHARED uint counts[DIGITS];
  GROUP_SHARED uint coarse[DIGITS / 16];
  GROUP_SHARED uint kept;
  const int count = ((GLOBAL AreaCounts*)results)->count;
  ulong low = 0, high = ~0ul;
  int shift = ORDER_BITS, above = 0, within = count;
  if (member() == 0) kept = 0;
  while (above + within > room) {
    FOR_EACH_IN_GROUP (digit, DIGITS) counts[digit] = 0;
    sync_group();
    UNROLL_ON_NVIDIA(8) FOR_EACH_IN_GROUP (i, count) {
      const ulong key = keys[i], digit = (key - low) >> shift;
      if (key >= low && key < high) add_in_group(counts + (digit < DIGITS ? (int)digit : DIGITS - 1), 1);
    }
    sync_group();
    FOR_EACH_IN_GROUP (part, DIGITS / 16) {
      uint sum = 0;
      for (int digit = 0; digit < 16; ++digit) sum += counts[16 * part + digit];
      coarse[part] = sum;
    }
    sync_group();
    int digit = DIGITS - 1;
    for (; above + (int)coarse[digit / 16] < wanted; digit -= 16) above += coarse[digit / 16];
    for (; above + (int)counts[digit] < wanted; --digit) above += counts[digit];
    within = counts[digit];
    low += (ulong)digit << shift;
    // The last digit stands for all greater ones, while the range has no end.
    const bool widens = digit == DIGITS - 1 && high == ~0ul;
    if (!widens && low + ((ulong)1 << shift) < high) high = low + ((ulong)1 << shift);
    shift = widens ? shift + 4 : max(shift - 8, 0);
    sync_group();
  }
  sync_group();
  GLOBAL AreaRecord* records = (GLOBAL AreaRecord*)((GLOBAL AreaCounts*)results + 1);
  UNROLL_ON_NVIDIA(4) FOR_EACH_IN_GROUP (i, count) {
    const ulong key = keys[i];
    if (key < low) continue;
    const uint number = add_in_group(&kept, 1);
    const AreaRecord record = {(uint)(key >> ORDER_BITS), (uint)key & MOST_ORDER, {0, 0, 0, 0}, {0, 0, 0, 0}};
    records[number] = record;
    areas[roots[i]] = IS_KEPT | number;
  }
  if (member() == 0) ((GLOBAL AreaCounts*)results)->kept = above + within;
}

/// The four reaches of some pixels, and the sums of their x and their y.
typedef struct {
  uint part[6];
} Measures;

FUNCTION Measures measures_of(ulong piece, int left, int top) {
  uint columns = (uint)piece | (uint)(piece >> 32);
  columns = (columns | columns >> 8 | columns >> 16 | columns >> 24) & 255;
  const int last = piece >> 32 != 0 ? 32 + highest_bit((uint)(piece >> 32)) : highest_bit((uint)piece),
            area = count_bits(piece);
  const Measures measures = {
      {(uint)(MOST_ORDER - left - lowest_bit(columns)), (uint)(MOST_ORDER - top - lowest_bit(piece) / 8),
       (uint)(left + highest_bit(columns)), (uint)(top + last / 8),
       (uint)(left * area + count_bits(piece & 0xaaaaaaaaaaaaaaaaul) +
              2 * count_bits(piece & 0xccccccccccccccccul) + 4 * count_bits(piece & 0xf0f0f0f0f0f0f0f0ul)),
       (uint)(top * area + count_bits(piece & 0xff00ff00ff00ff00ul) +
              2 * count_bits(piece & 0xffff0000ffff0000ul) + 4 * count_bits(piece >> 32))}};
  return measures;
}

FUNCTION void add_to_record(GLOBAL uint* results, uint area, Measures measures) {
  GLOBAL AreaRecord* record = (GLOBAL AreaRecord*)((GLOBAL AreaCounts*)results + 1) + (area & ~IS_KEPT);
  UNROLL
  for (int i = 0; i < 4; ++i) atomic_max(record->reach + i, measures.part[i]);
  UNROLL
  for (int i = 0; i < 2; ++i) {
    if (atomic_add(record->sums + 2 * i, measures.part[4 + i]) > ~measures.part[4 + i])
      atomic_add(record->sums + 2 * i + 1, 1u);
  }
}

KERNEL measure_areas(GLOBAL const ulong* blocks, GLOBAL uint* labels, GLOBAL const uint* areas,
                     BlockGrid grid, GLOBAL uint* results) {
  GROUP_SHARED int roots[SLOTS];
  GROUP_SHARED int gathered[6 * SLOTS];
  FOR_EACH_IN_GROUP (slot, SLOTS) roots[slot] = 0;
  FOR_EACH_IN_GROUP (i, 6 * SLOTS) gathered[i] = 0;
  sync_group();
  FOR_EACH_SHARE (i, grid) {
    const int index = index_of(i, grid);
    if (pieces_of(blocks, grid, index) <= share_of(i)) continue;
    const uint root = find_root(labels, share_of(i) * grid.blocks + index);
    if (areas[root] & IS_KEPT) raise_in_group(roots + slot_of(root), root);
  }
  sync_group();
  FOR_EACH_SHARE (i, grid) {
    const int index = index_of(i, grid), pieces = pieces_of(blocks, grid, index);
    FOR_EACH_PIECE(piece, i, pieces, grid) {
      const uint root = find_root(labels, piece * grid.blocks + index), area = areas[root];
      if (!(area & IS_KEPT)) continue;
      const Measures measures = measures_of(piece_of(blocks, grid, index, piece, pieces),
                                            column_of(i) * AREA_BLOCK, row_of(i) * AREA_BLOCK);
      if ((uint)roots[slot_of(root)] != root) {
        add_to_record(results, area, measures);
        continue;
      }
      UNROLL
      for (int part = 0; part < 4; ++part)
        raise_in_group(gathered + part * SLOTS + slot_of(root), measures.part[part]);
      UNROLL
      for (int part = 4; part < 6; ++part)
        add_in_group((LOCAL uint*)gathered + part * SLOTS + slot_of(root), measures.part[part]);
    }
  }
  sync_group();
  FOR_EACH_IN_GROUP (slot, SLOTS) {
    if (roots[slot] == 0) continue;
    Measures measures;
    UNROLL
    for (int part = 0; part < 6; ++part) measures.part[part] = gathered[part * SLOTS + slot];
    add_to_record(results, areas[roots[slot]], measures);
  }
}
