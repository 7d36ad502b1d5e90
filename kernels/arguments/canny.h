#pragma once

enum { MAX_BLUR_RADIUS = 24, MAX_SOBEL_RADIUS = 3 };

/// Edge maps are bits, in blocks of 4 columns of 16 rows. A block has 16 labels, one for each 2 x 2 pixels.
enum { BLOCK_WIDTH = 4, BLOCK_HEIGHT = 16, BLOCK_LABELS = 16 };

/// A staged kernel's group takes this much of a row, and ROW_MARGIN more on each side.
enum { GPU_ROW_PART = 448, CPU_ROW_PART = 2048, ROW_MARGIN = 32 };

/// The fused kernel: its group's size, the columns that a group owns, and the widest blur that it takes.
enum { FUSED_THREADS = 32, FUSED_COLUMNS = 120, FUSED_RADIUS = 3 };

/// Gradient magnitudes are counted in bins a sixteenth of an octave wide.
enum { MAGNITUDE_BINS = 512 };

enum { PAINT_MASK, PAINT_OVERLAY };

/// The sizes of the working planes. Each has a rim of zeros, or is read only inside the frame.
typedef struct {
  int width;
  int height;
  int pitch;            ///< Bytes per row of gray levels; a multiple of 16.
  int magnitude_pitch;  ///< Ints per row of gradients. Pixel (0, 0) is 16 ints into the second row.
  int block_pitch;      ///< Blocks per row of bits. Pixel (0, 0) is in the second block of the second row.
} CannyPlanes;

/// From the centre outward; the weights add up to 256.
typedef struct {
  int radius;
  int weight[MAX_BLUR_RADIUS + 1];
} Gaussian;

/// From the centre outward. The derivative's taps before the centre are the negatives of these.
typedef struct {
  int radius;
  int smooth[MAX_SOBEL_RADIUS + 1];
  int derive[MAX_SOBEL_RADIUS + 1];
  int squared;  ///< The magnitude is gx gx + gy gy, not |gx| + |gy|.
} Sobel;

/// On the magnitude, so squared if that is.
typedef struct {
  int low;
  int high;
} Thresholds;

/// What a frame's own pixels decide. It starts as zeros.
typedef struct {
  unsigned brightest;
  unsigned darkest_inverted;
  unsigned magnitudes[MAGNITUDE_BINS];
} Measurements;

typedef struct {
  int mode;
  int color;  ///< In the target's colours: the background of a mask, or an overlay's ink with its opacity.
} Painting;
