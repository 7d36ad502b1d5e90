#include "filters/canny/parameters.hpp"

#include <algorithm>
#include <cmath>

namespace gpufilters {
namespace {

/// The widest Sobel's gradients are divided by this, so that they fit in 16 bits.
double gradient_divisor(const CannySettings& settings) {
  return settings.aperture == Aperture::Seven ? 16 : 1;
}

}  // namespace

kernel::Sobel sobel_for(const CannySettings& settings) {
  return {.radius = static_cast<int>(settings.aperture) / 2,
          .squared = settings.norm == GradientNorm::L2 ? 1 : 0};
}

GradientThresholds given_thresholds(const CannySettings& settings) {
  return {std::min(settings.low_threshold, settings.high_threshold),
          std::max(settings.low_threshold, settings.high_threshold)};
}

kernel::Thresholds to_magnitudes(GradientThresholds thresholds, const CannySettings& settings) {
  const auto convert = [&](double threshold) {
    const double scaled = std::min(threshold / gradient_divisor(settings), 32767.0);  // Above every gradient.
    return static_cast<int>(settings.norm == GradientNorm::L2 ? scaled * scaled : scaled);
  };
  return {convert(thresholds.low), convert(thresholds.high)};
}

GradientThresholds from_magnitudes(kernel::Thresholds magnitudes, const CannySettings& settings) {
  // The half keeps a reported threshold, when it is set again, from being rounded down to the one below.
  const auto convert = [&](int magnitude) {
    return (settings.norm == GradientNorm::L2 ? std::sqrt(magnitude + 0.5) : magnitude) *
           gradient_divisor(settings);
  };
  return {convert(magnitudes.low), convert(magnitudes.high)};
}

int least_automatic_magnitude(const CannySettings& settings) {
  const double gain = settings.aperture == Aperture::Three  ? 4
                      : settings.aperture == Aperture::Five ? 48
                                                            : 640;
  return to_magnitudes({0, 4 * gain}, settings).high;
}

}  // namespace gpufilters
