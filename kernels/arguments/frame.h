// How a frame lies in a buffer, and what its colours mean. The host and the kernels both compile the files
// in this folder, so they hold only 32-bit fields, and no array of arrays, whose size Mesa 22 gets wrong.
#pragma once

/// The columns and rows of a patch, in each shape.
enum { GPU_SPAN = 4, GPU_ROWS = 4, CPU_SPAN = 16, CPU_ROWS = 2 };

/// A sample type is a number of bits, and perhaps flags: the unused bits are the lowest; the high byte is
/// first.
enum { SAMPLE_8 = 8, SAMPLE_16 = 16, SAMPLE_BITS = 31, SAMPLE_HIGH = 32, SAMPLE_BIG = 64 };
enum { MODEL_GRAY, MODEL_RGB, MODEL_YUV };
enum { ALPHA_NONE, ALPHA_FILLER, ALPHA_STORED };

/// The layouts that have vector loads and stores. ACCESS_ANY serves all the others.
enum {
  ACCESS_ANY,
  ACCESS_GRAY,
  ACCESS_PLANAR,
  ACCESS_SEMI_PLANAR,
  ACCESS_PACKED_422,
  ACCESS_TRIPLES,
  ACCESS_QUADS,
  ACCESS_DEEP = 8  ///< Added to any of those if samples have two bytes.
};

/// A family of formats is a set of those layouts, with a bit for each.
enum { EVERY_FAMILY = 0xffff };

/// Sample (x, y) is at byte `offset + y * stride + x * step`.
typedef struct {
  unsigned offset;
  unsigned stride;
  unsigned step;
} Component;

typedef struct {
  int width;
  int height;
  int access;
  int sample_type;
  int model;
  int limited_range;
  int alpha_kind;
  int chroma_shift_x;  ///< Log2 of the subsampling.
  int chroma_shift_y;
  int rows_aligned;        ///< Every row of `first` starts on a multiple of 16 bytes.
  unsigned load_selector;  ///< For permute_bytes: from a stored word to its first pixel, and back.
  unsigned store_selector;
  Component first;  ///< R, G, B; or Y, U, V; or only the gray level.
  Component second;
  Component third;
  Component alpha;
} FrameLayout;

/// Makes `clamp((first a + second b + third c + bias) >> 16, 0, 255)` of the components a, b and c.
typedef struct {
  int first;
  int second;
  int third;
  int bias;
} MatrixRow;

typedef struct {
  int is_identity;
  MatrixRow row[3];
} ColorMatrix;

/// As ColorMatrix, between any depths. Components are shifted up to DEEP_INPUT_BITS, and weights have
/// DEEP_WEIGHT_BITS after the point. Each product loses its low 32 bits.
enum { DEEP_INPUT_BITS = 30, DEEP_WEIGHT_BITS = 28, DEEP_SUM_BITS = DEEP_INPUT_BITS + DEEP_WEIGHT_BITS - 32 };

typedef struct {
  int is_identity;
  int is_to_gray;
  int from_bits;
  int to_bits;
  int alpha_weight;
  MatrixRow row[3];
} DeepMatrix;

/// Between a format's plain values and full-range RGB from 0 to 1. The weights are a matrix, row by row.
/// `zero` is black as the format has it, and is taken off first or added last.
typedef struct {
  float zero[3];
  float weight[9];
} RealMatrix;

/// One pixel's plain values, at some frame's depth.
typedef struct {
  int part[4];
} DeepColor;

/// From a pixel to its gray level: the first component stretched to full range, or else
/// `(red R + green G + blue B + bias) >> 15` after `to_rgb`.
typedef struct {
  int from_first;
  int red;
  int green;
  int blue;
  int bias;
  ColorMatrix to_rgb;
} Weighing;
