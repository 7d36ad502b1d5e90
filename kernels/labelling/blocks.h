// A binary picture as blocks of 8 x 8 pixels. A piece is a set of pixels that are connected within one block.
#pragma once

#include "arguments/labelling.h"
#include "common/portable.h"

#define LEFT_COLUMN 0x0101010101010101ul

FUNCTION ulong word_of(GLOBAL const ulong* blocks, BlockGrid grid, int block, int word) {
  return blocks[word * grid.blocks + block];
}

FUNCTION int block_at(BlockGrid grid, int column, int row) {
  return (row + 1) * (grid.columns + 2) + column + 1;
}

FUNCTION uint left_column(ulong pixels) {
  return (uint)((pixels & LEFT_COLUMN) * 0x0102040810204080ul >> 56);
}

FUNCTION ulong piece_around(ulong seed, ulong pixels, int joins_corners) {
  if (pixels == ~0ul) return pixels;
  for (ulong before = 0; seed != before;) {
    before = seed;
    const ulong wider = seed | (seed << 1 & ~LEFT_COLUMN) | (seed & ~LEFT_COLUMN) >> 1;
    const ulong rising = joins_corners ? wider : seed;
    seed = (wider | rising << 8 | rising >> 8) & pixels;
  }
  return seed;
}

/// Stores a block, and makes each of its pieces a tree of its own. At a root, `areas` and `orders` later
/// describe the whole tree.
FUNCTION void plant_block(GLOBAL ulong* blocks, GLOBAL uint* labels, GLOBAL uint* areas, GLOBAL uint* orders,
                          BlockGrid grid, int column, int row, ulong pixels) {
  const int index = block_at(grid, column, row);
  blocks[index] = pixels;
  ulong numbers[NUMBER_BITS] = {0, 0, 0, 0, 0};
  int pieces = 0;
  for (uint label = index; pixels != 0; label += grid.blocks, ++pieces) {
    const int first = lowest_bit(pixels);
    const ulong piece = piece_around((ulong)1 << first, pixels, grid.joins_corners);
    labels[label] = label;
    areas[label] = count_bits(piece);
    orders[label] = MOST_ORDER - ((row * AREA_BLOCK + first / 8) << 14 | (column * AREA_BLOCK + first % 8));
    UNROLL
    for (int bit = 0; bit < NUMBER_BITS; ++bit) numbers[bit] |= pieces >> bit & 1 ? piece : 0;
    pixels ^= piece;
  }
  blocks[BLOCK_PIECES * grid.blocks + index] = pieces;
  UNROLL
  for (int bit = 0; bit < NUMBER_BITS; ++bit) {
    if (pieces > 1 << bit) blocks[(BLOCK_NUMBERS + bit) * grid.blocks + index] = numbers[bit];
  }
}
