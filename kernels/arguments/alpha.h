#pragma once

/// A frame's alpha, as seen from samples that cover 2^`shift` pixels: 1, 2x1 or 2x2. That of pixel (x, y) is
/// at byte `offset + y * stride + x * step`.
typedef struct {
  unsigned offset;
  unsigned stride;
  int step;
  int width;
  int height;
  int shift;
} Alphas;
