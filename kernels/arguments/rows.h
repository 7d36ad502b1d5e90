// A plane as rows of bytes, for filters whose groups each make one tile of it.
#pragma once

/// A group's threads, and the rows that each of them makes at once.
enum { TILE_THREADS = 256, TILE_ROWS = 8 };

typedef struct {
  unsigned offset;
  unsigned stride;
  int bytes;  ///< Of each row.
  int height;
  int is_aligned;  ///< Every row starts on a word.
} ByteRows;

/// In pixels, inside a plane. `right` and `bottom` are just outside it.
typedef struct {
  int left;
  int top;
  int right;
  int bottom;
} Area;

/// The source and the target have the same size. A tile's left and width are multiples of 16 pixels.
typedef struct {
  ByteRows from;
  ByteRows to;
  int width;     ///< In pixels,
  int channels;  ///< each of so many samples.
  Area part;     ///< That the tiles cover.
  int tile_width;
  int tile_height;
} Tiling;
