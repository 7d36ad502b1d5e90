// Running totals over the threads of a GPU's group, which has TILE_THREADS.
#pragma once

#include "arguments/rows.h"
#include "common/lanes.h"

enum { SCAN_TEAM = 32, SCAN_TEAMS = TILE_THREADS / SCAN_TEAM };

#ifdef NVIDIA_PTX

FUNCTION int add_from_left(int value, const int distance) {
  int other;
  asm volatile("shfl.sync.up.b32 %0, %1, %2, 0, -1;" : "=r"(other) : "r"(value), "r"(distance));
  return member_x() % SCAN_TEAM < distance ? value : value + other;
}

FUNCTION Lanes total_in_team(Lanes own, LOCAL int* exchange) {
  UNROLL
  for (int d = 1; d < SCAN_TEAM; d *= 2)
    own = four(add_from_left(own.x, d), add_from_left(own.y, d), add_from_left(own.z, d),
               add_from_left(own.w, d));
  return own;
}

#else

FUNCTION Lanes total_in_team(Lanes own, LOCAL int* exchange) {
  sync_group();
  store_aligned_words(exchange + SPAN * member_x(), own);
  sync_group();
  KEEP_LOOP for (int i = member_x() / SCAN_TEAM * SCAN_TEAM; i < member_x(); ++i) own +=
      load_aligned_words(exchange + SPAN * i);
  return own;
}

#endif

/// The sum of `own` over the threads before this one. The whole group calls this, with a barrier between two
/// calls. `of_teams` has Lanes for each team. `exchange` has them for each thread, and is in use only during
/// the call.
FUNCTION Lanes total_before(Lanes own, LOCAL int* of_teams, LOCAL int* exchange) {
  const int team = member_x() / SCAN_TEAM;
  Lanes total = total_in_team(own, exchange);
  if (member_x() % SCAN_TEAM == SCAN_TEAM - 1) store_aligned_words(of_teams + SPAN * team, total);
  sync_group();
  KEEP_LOOP for (int i = 0; i < team; ++i) total += load_aligned_words(of_teams + SPAN * i);
  return total - own;
}
