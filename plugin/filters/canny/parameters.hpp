// Canny's settings, and the integers that they become. The rounding is OpenCV's.
#pragma once

#include <cstdint>

#include "kernel_arguments.hpp"

namespace gpufilters {

enum class GradientNorm { L2, L1 };
enum class Aperture { Three = 3, Five = 5, Seven = 7 };
enum class EdgeMode { Edges, Mask, Overlay };

struct CannySettings {
  double low_threshold = 50;
  double high_threshold = 150;
  double sigma = 1;  ///< 0 to 8.
  GradientNorm norm = GradientNorm::L2;
  Aperture aperture = Aperture::Three;
  bool normalize = false;
  bool auto_threshold = false;
  EdgeMode mode = EdgeMode::Edges;
  std::uint32_t edge_color = 0xff00ff00;
};

/// On the unscaled gradient magnitude.
struct GradientThresholds {
  double low = 0;
  double high = 0;

  bool operator==(const GradientThresholds&) const = default;
};

kernel::Sobel sobel_for(const CannySettings& settings);

/// The settings' own two, in order.
GradientThresholds given_thresholds(const CannySettings& settings);
kernel::Thresholds to_magnitudes(GradientThresholds thresholds, const CannySettings& settings);
GradientThresholds from_magnitudes(kernel::Thresholds magnitudes, const CannySettings& settings);

/// The least high threshold that auto-threshold picks, as a magnitude: the gradient of a step of 4 levels.
int least_automatic_magnitude(const CannySettings& settings);

}  // namespace gpufilters
