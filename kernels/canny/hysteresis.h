// Traces edges to their ends in two launches, however long they are.
//
// A piece is a set of undecided pixels that are connected within one block. Pieces that touch across a
// block's side are joined in a forest, whose lowest label stands for "touches an edge".
#pragma once

#include "canny/blocks.h"
#include "labelling/forest.h"

#define EDGE_LABEL LOWEST_LABEL

/// A piece is named after the 2 x 2 cell of its first pixel. Two pieces never share a cell.
FUNCTION uint label_of_piece(int block, ulong piece) {
  const int bit = lowest_bit(piece);
  return block * BLOCK_LABELS + (bit >> 5 << 3 | (bit & 15) >> 1);
}

/// A pixel is `64 block + bit`.
FUNCTION ulong piece_of(GLOBAL const ulong* undecided, uint pixel) {
  return flood((ulong)1 << pixel % 64, undecided[pixel / 64]);
}

/// `other` is 0 for any edge pixel. The two pieces are found side by side, which hides the waits of one.
FUNCTION void join_pixels(GLOBAL const ulong* undecided, GLOBAL uint* labels, uint pixel, uint other) {
  const ulong mine = undecided[pixel / 64], theirs = undecided[other / 64];
  ulong piece = (ulong)1 << pixel % 64, beside = (ulong)1 << other % 64 & theirs;
  for (ulong added = 1; added != 0;) {
    const ulong grown = grow(piece) & mine, grown_beside = grow(beside) & theirs;
    added = (grown ^ piece) | (grown_beside ^ beside);
    piece = grown;
    beside = grown_beside;
  }
  unite(labels, label_of_piece(pixel / 64, piece),
        other == 0 ? EDGE_LABEL : label_of_piece(other / 64, beside));
}

/// Adds the pixel's piece to the edges if its root is the edge label.
FUNCTION void settle_pixel(GLOBAL ulong* edges, GLOBAL const ulong* undecided, GLOBAL uint* labels,
                           uint pixel) {
  const ulong piece = piece_of(undecided, pixel);
  if (find_root(labels, label_of_piece(pixel / 64, piece)) != EDGE_LABEL) return;
  GLOBAL uint* halves = (GLOBAL uint*)(edges + pixel / 64);
  if ((uint)piece != 0) atomic_or(halves, (uint)piece);
  if (piece >> 32 != 0) atomic_or(halves + 1, (uint)(piece >> 32));
}

/// The pixels of a block's column that are next to those of the blocks above, at and below it.
FUNCTION ulong reach(GLOBAL const ulong* block, int pitch) {
  return grow_down_and_up(block[0]) | (block[-pitch] & BOTTOM_ROW) >> 15 | (block[pitch] & TOP_ROW) << 15;
}

FUNCTION ulong next_to_edges(GLOBAL const ulong* block, int pitch) {
  return grow_sideways(reach(block, pitch)) | reach(block - 1, pitch) >> 48 | reach(block + 1, pitch) << 48;
}

FUNCTION uint top_row(ulong block) { return (uint)((block & TOP_ROW) * 0x0001000200040008ul >> 48); }

/// 48 bits for the block's left side, then 12 for its top. The other sides belong to the neighbours.
FUNCTION ulong contacts_of(GLOBAL const ulong* block, int pitch) {
  const uint left = (uint)(block[-1] >> 48) << 1;
  const uint above = (uint)(block[-pitch - 1] >> 63) | top_row(block[-pitch] >> 15) << 1 |
                     (uint)(block[-pitch + 1] >> 15 & 1) << 5;
  return side_contacts((uint)block[0] & 0xffff, left, 16) | side_contacts(top_row(block[0]), above, 4) << 48;
}

/// A task is `128 block` plus a bit of contacts_of, or plus 64 and a bit of a pixel that touches an edge.
FUNCTION void do_task(GLOBAL const ulong* undecided, GLOBAL uint* labels, int pitch, uint task) {
  const uint first = task / 128 * 64, bit = task % 128, y = bit % 16, x = bit % 4;
  // Counting columns through a row of blocks carries into the neighbours at the corners.
  const uint left = first - 16 + y + bit / 16 - 1, above = first - 64 * pitch + 16 * (x + bit / 4 - 13) + 15;
  join_pixels(undecided, labels,
              first + (bit < 48   ? y
                       : bit < 64 ? 16 * x
                                  : bit - 64),
              bit < 48   ? left
              : bit < 64 ? above
                         : 0);
}

/// The pixels with no neighbour before them. Every piece has one; a few have two.
FUNCTION ulong starts_of(ulong pixels) {
  return pixels & ~(pixels << 1 & ~TOP_ROW) & ~(grow_down_and_up(pixels) << 16);
}

// Both kernels wait on memory, several times for each task. So a group's first `rows` rows of threads list
// the tasks of one block each, and then all its threads share them. Those rows of blocks lie far apart, which
// evens out busy and empty regions. A task that finds the list full is done at once.
#define FOR_EACH_BLOCK(x, top, planes, rows) \
  FOR_EACH_ACROSS (x, BLOCK_WIDTH, member_y() < (rows) && (top) < (planes).height ? (planes).width : 0)

#define spread_top() ((member_y() * groups_y() + group_y()) * BLOCK_HEIGHT)

#define QUEUE_SIZE (IS_CPU_SHAPE ? 1 : 2048)

/// Lists `first` plus each of the bits, and returns those that find no room.
FUNCTION ulong enqueue(LOCAL uint* queue, LOCAL uint* queued, uint first, ulong bits) {
  if (IS_CPU_SHAPE || bits == 0) return bits;
  for (uint slot = add_in_group(queued, count_bits(bits)); bits != 0 && slot < QUEUE_SIZE; bits &= bits - 1)
    queue[slot++] = first + lowest_bit(bits);
  return bits;
}

LEAN_KERNEL join_pieces(GLOBAL const ulong* edges, GLOBAL const ulong* undecided, GLOBAL uint* labels,
                        CannyPlanes planes, int rows) {
  GROUP_SHARED uint queue[QUEUE_SIZE];
  GROUP_SHARED uint queued;
  if (member() == 0) queued = 0;
  sync_group();

  FOR_EACH_BLOCK (x, spread_top(), planes, rows) {
    const int block = block_index(planes, x, spread_top());
    if (IS_CPU_SHAPE && undecided[block] == 0) continue;  // A GPU gains more from loading all at once.
    ulong contacts = contacts_of(undecided + block, planes.block_pitch);
    ulong touching = starts_of(undecided[block] & next_to_edges(edges + block, planes.block_pitch));
    touching = enqueue(queue, &queued, 128 * block + 64, touching);
    contacts = enqueue(queue, &queued, 128 * block, contacts);
    while (contacts | touching) {
      const int bit = touching != 0 ? 64 + lowest_bit(touching) : lowest_bit(contacts);
      if (touching == 0) contacts &= contacts - 1;
      touching &= touching - 1;
      do_task(undecided, labels, planes.block_pitch, 128 * block + bit);
    }
  }
  sync_group();
  FOR_EACH_IN_GROUP (i, (int)min(queued, (uint)QUEUE_SIZE))
    do_task(undecided, labels, planes.block_pitch, queue[i]);
}

KERNEL settle_pieces(GLOBAL ulong* edges, GLOBAL const ulong* undecided, GLOBAL uint* labels,
                     CannyPlanes planes, int rows) {
  GROUP_SHARED uint queue[QUEUE_SIZE];
  GROUP_SHARED uint queued;
  if (member() == 0) queued = 0;
  sync_group();

  FOR_EACH_BLOCK (x, spread_top(), planes, rows) {
    const int block = block_index(planes, x, spread_top());
    for (ulong rest = enqueue(queue, &queued, 64 * block, starts_of(undecided[block])); rest != 0;
         rest &= rest - 1)
      settle_pixel(edges, undecided, labels, 64 * block + lowest_bit(rest));
  }
  sync_group();
  FOR_EACH_IN_GROUP (i, (int)min(queued, (uint)QUEUE_SIZE)) settle_pixel(edges, undecided, labels, queue[i]);
}
