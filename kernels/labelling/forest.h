// A lock-free union-find forest over pieces of blocks of pixels. A parent always has the lower rank, so no
// thread ever waits for another.
#pragma once

#include "common/portable.h"

/// It is always a root, and has no entry.
#define LOWEST_LABEL 0u

/// A scramble that keeps label 0 lowest. Ranked by position, a long edge would become one long chain.
FUNCTION uint rank_of(uint label) { return label * 2654435761u; }

/// Shortens the path on the way. A stale or overwritten parent is still an ancestor, so races do no harm.
FUNCTION uint find_root(GLOBAL uint* labels, uint label) {
  if (label == LOWEST_LABEL) return label;
  uint parent = load_relaxed(labels + label);
  while (parent != label && parent != LOWEST_LABEL) {
    const uint grandparent = load_relaxed(labels + parent);
    if (grandparent != parent) store_relaxed(labels + label, grandparent);
    label = parent;
    parent = grandparent;
  }
  return parent;
}

FUNCTION void unite(GLOBAL uint* labels, uint a, uint b) {
  while (a != b) {
    // Most labels are still roots, so trying first saves looking. A failure gives the label's parent.
    const uint child = rank_of(a) > rank_of(b) ? a : b, parent = a ^ b ^ child;
    const uint found = atomic_cmpxchg(labels + child, child, parent);
    if (found == child) return;
    a = find_root(labels, found);
    b = parent;
  }
}

/// Where one side's pixels touch those across it: bit i of three fields, `size` apart, for a neighbour at i -
/// 1, i and i + 1. `theirs` starts at -1. Contacts that others already imply are left out.
FUNCTION ulong side_contacts(uint mine, uint theirs, const int size) {
  const uint facing = mine & theirs >> 1, lone = mine & ~facing;
  return (lone & theirs & ~(mine << 1)) | (ulong)(facing & ~(facing << 1)) << size |
         (ulong)(lone & theirs >> 2 & ~(mine >> 1)) << 2 * size;
}
