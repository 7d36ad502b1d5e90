// Edge pixels as bits. A block is one ulong: bit 16 x + y is its pixel (x, y).
#pragma once

#include "arguments/canny.h"
#include "common/lanes.h"

#define TOP_ROW 0x0001000100010001ul
#define BOTTOM_ROW (TOP_ROW << 15)

FUNCTION int block_index(CannyPlanes planes, int x, int y) {
  return (y / BLOCK_HEIGHT + 1) * planes.block_pitch + x / BLOCK_WIDTH + 1;
}

FUNCTION ulong grow_down_and_up(ulong pixels) {
  return pixels | (pixels << 1 & ~TOP_ROW) | (pixels >> 1 & ~BOTTOM_ROW);
}
FUNCTION ulong grow_sideways(ulong pixels) { return pixels | pixels << 16 | pixels >> 16; }
FUNCTION ulong grow(ulong pixels) { return grow_sideways(grow_down_and_up(pixels)); }

/// The pixels of `within` that are 8-connected to `seeds` inside the block.
FUNCTION ulong flood(ulong seeds, ulong within) {
  for (;;) {
    const ulong grown = grow(seeds) & within;
    if (grown == seeds) return seeds;
    seeds = grown;
  }
}

FUNCTION ulong join_columns(int a, int b, int c, int d) {
  return (ulong)(c | (uint)d << 16) << 32 | (a | (uint)b << 16);
}

/// What one strip of a block has. A strong pixel counts only if it is a candidate.
typedef struct {
  ulong candidates;
  ulong strong;
} Ridges;

/// Records which candidates are edges as far as this block can tell. Each label of the rest starts as its own
/// root. The block's `strips` are `pitch` apart.
FUNCTION void store_block(GLOBAL ulong* edges, GLOBAL ulong* undecided, GLOBAL uint* labels, int block,
                          LOCAL const Ridges* parts, int strips, int pitch) {
  ulong candidates = 0, strong = 0;
  for (int i = 0; i < strips; ++i) {
    candidates |= parts[i * pitch].candidates;
    strong |= parts[i * pitch].strong;
  }
  const ulong reached = flood(strong & candidates, candidates);
  edges[block] = reached;
  undecided[block] = candidates & ~reached;
  if (candidates == reached) return;
  UNROLL
  for (int label = block * BLOCK_LABELS, i = 0; i < BLOCK_LABELS; i += SPAN) {
    store_words((GLOBAL uchar*)(labels + label + i), label + i + lane_index(), true);
  }
}
