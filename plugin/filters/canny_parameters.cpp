#include "filters/canny_parameters.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace gpufilters {
namespace {

/// The widest Sobel's gradients are divided by this, so that they fit in 16 bits.
double gradient_divisor(const CannySettings& settings) {
  return settings.aperture == Aperture::Seven ? 16 : 1;
}

}  // namespace

kernel::Gaussian gaussian_for(double sigma) {
  kernel::Gaussian gaussian{};
  gaussian.radius = (static_cast<int>(std::nearbyint(6 * sigma + 1)) | 1) / 2;

  std::array<double, kernel::MAX_BLUR_RADIUS + 1> exact{1};
  double total = 1;
  for (int tap = 1; tap <= gaussian.radius; ++tap) {
    exact.at(tap) = std::exp(-tap * tap / (2 * sigma * sigma));
    total += 2 * exact[tap];
  }

  // Each tap's rounding error is carried inward, and the centre takes what is left.
  double error = 0;
  gaussian.weight[0] = 256;
  for (int tap = gaussian.radius; tap > 0; --tap) {
    const double wanted = exact[tap] / total * 256 + error;
    gaussian.weight[tap] = static_cast<int>(std::nearbyint(wanted));
    error = wanted - gaussian.weight[tap];
    gaussian.weight[0] -= 2 * gaussian.weight[tap];
  }
  while (gaussian.weight[gaussian.radius] == 0) --gaussian.radius;
  return gaussian;
}

kernel::Sobel sobel_for(const CannySettings& settings) {
  const int squared = settings.norm == GradientNorm::L2 ? 1 : 0;
  switch (settings.aperture) {
    case Aperture::Five: return {2, {6, 4, 1, 0}, {0, 2, 1, 0}, squared};
    case Aperture::Seven: return {3, {20, 15, 6, 1}, {0, 5, 4, 1}, squared};
    default: return {1, {2, 1, 0, 0}, {0, 1, 0, 0}, squared};
  }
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
