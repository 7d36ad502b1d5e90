// What gpubinarize computes.
#pragma once

#include "reference/gray.hpp"
#include "reference/histogram.hpp"

namespace reference {

enum class Method { fixed, otsu, triangle, adaptive };

struct BinarizeSettings {
  Method method = Method::fixed;
  int threshold = 123;
  Weights weights = Weights::average;
  bool invert = false;
  int block_size = 15;
  int offset = 5;
  bool skip_transparent = false;
};

/// The lowest of the thresholds that part the levels best, by exact comparison. 0 if none parts them.
int otsu_threshold(const Bins& bins);

/// As OpenCV's THRESH_TRIANGLE, which may give -1 or 256.
int triangle_threshold(const Bins& bins);

/// The one threshold for the whole picture. `adaptive` has none, and gives `settings.threshold`.
int binarize_threshold(const Picture& picture, const BinarizeSettings& settings);

Picture binarize(const Picture& picture, const Encoding& to, const BinarizeSettings& settings = {});

}  // namespace reference
