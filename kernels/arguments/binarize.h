#pragma once

/// The sums of an adaptive threshold run down strips of SUM_ROWS rows, then across tiles of SUM_COLUMNS,
/// which reach SUM_MARGIN further on each side.
enum { SUM_ROWS = 32, SUM_COLUMNS = 768, SUM_MARGIN = 128 };

enum { THRESHOLD_GIVEN, THRESHOLD_PICKED, THRESHOLD_ADAPTIVE };

typedef struct {
  int source;  ///< A THRESHOLD_ constant.
  int threshold;
  int block_area;
  int offset;
  int sums_pitch;  ///< In elements.
  int above;       ///< The levels that are written, in the target's range.
  int below;
} Comparison;
