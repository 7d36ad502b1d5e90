#pragma once

enum { MAX_SOBEL_RADIUS = 3 };

/// Edge maps are bits, in blocks of 4 columns of 16 rows. A block has 16 labels, one for each 2 x 2 pixels.
enum { BLOCK_WIDTH = 4, BLOCK_HEIGHT = 16, BLOCK_LABELS = 16 };

/// A group takes a row of blocks. It has the gradients of so many columns, and owns all but a few on each
/// side.
enum { GPU_GRADIENT_COLUMNS = 128, GPU_OWN_COLUMNS = 120, CPU_GRADIENT_COLUMNS = 256, CPU_OWN_COLUMNS = 240 };

/// On a GPU, each row of RIDGE_THREADS in the group takes a strip of those blocks' rows.
enum { RIDGE_THREADS = 32, MOST_STRIPS = 4, STAGED_STRIPS = 2 };

/// The group that traces: so many blocks across, and up to so many rows of them.
enum { TRACE_COLUMNS = 32, TRACE_ROWS = 8 };

/// The widest blur that the fused kernel takes.
enum { FUSED_RADIUS = 3 };

/// Gradient magnitudes are counted in bins a sixteenth of an octave wide.
enum { MAGNITUDE_BINS = 512 };

enum { PAINT_MASK, PAINT_OVERLAY };

/// The sizes of the working planes. Each has a rim of zeros, or is read only inside the frame.
typedef struct {
  int width;
  int height;
  int pitch;        ///< Bytes per row of gray levels; a multiple of 16.
  int block_pitch;  ///< Blocks per row of bits. Pixel (0, 0) is in the second block of the second row.
} CannyPlanes;

/// From the centre outward; the weights add up to 256.
typedef struct {
  int weight[FUSED_RADIUS + 1];
} FusedGaussian;

typedef struct {
  int radius;
  int squared;  ///< The magnitude is gx gx + gy gy, not |gx| + |gy|.
} Sobel;

/// On the magnitude, so squared if that is.
typedef struct {
  int low;
  int high;
} Thresholds;

/// What a frame's own pixels decide. It starts as zeros, and find_ridges leaves it so.
typedef struct {
  unsigned brightest;
  unsigned darkest_inverted;
  unsigned magnitudes[MAGNITUDE_BINS];
} Measurements;

typedef struct {
  int mode;
  int color;  ///< In the target's colours: the background of a mask, or an overlay's ink with its opacity.
} Painting;
