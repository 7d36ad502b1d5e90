#pragma once

enum { MOST_GAUSSIAN_RADIUS = 96 };

/// The samples of a row that a tile holds, with its radius on both sides rounded up to 16 pixels on a CPU and
/// to 4 on a GPU. There, three channels get only three quarters of this.
enum { GPU_GAUSSIAN_SAMPLES = 1024, CPU_GAUSSIAN_SAMPLES = 4096, CPU_GAUSSIAN_ROWS = 16 };

/// The zeros on either side of an axis's taps.
enum { GAUSSIAN_PADDING = 8 };

/// The weights add up to 256 unless they are a box's, and are at so many ints into a table.
typedef struct {
  int radius;
  int centre;  ///< Of the taps, an int for each.
  /// For dot products: word `4 * quad + j` has as its bytes the weights of that four of inputs for output
  /// `j`. Down, input 0 is a radius before output 0; across, that rounded up to 4.
  int quads;
} GaussianAxis;

typedef struct {
  GaussianAxis across;
  GaussianAxis down;
} Gaussian;
