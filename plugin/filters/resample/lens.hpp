#pragma once

#include <array>
#include <optional>

#include "filters/resample/homography.hpp"

namespace gpufilters {

enum class LensModel { Pinhole, Fisheye };

/// OpenCV's lens models, on points in units of the focal length from the optical axis.
struct Lens {
  static constexpr std::size_t kMostTerms = 14;

  /// What a point at this squared radius is multiplied by.
  [[nodiscard]] double radial_factor(double square) const;
  /// p1 and p2.
  [[nodiscard]] Point tangential() const { return model == LensModel::Pinhole ? Point{k[2], k[3]} : Point{}; }
  /// Whether it has a thin prism or a tilt.
  [[nodiscard]] bool has_sensor_terms() const;
  /// From the lens's plane to the tilted sensor. It keeps the origin, and its depth there is 1.
  [[nodiscard]] Homography tilt() const;
  /// The squared radius at which the distorted radius stops growing, or `most`. It takes some microseconds.
  [[nodiscard]] double last_square(double most) const;

  /// Empty beyond a tilted sensor's horizon.
  [[nodiscard]] std::optional<Point> distorted(Point point) const;
  /// The point within `last_square` that `distorted` takes there, if there is one.
  [[nodiscard]] std::optional<Point> undistorted(Point seen, double last_square) const;

  bool operator==(const Lens&) const = default;

  LensModel model = LensModel::Pinhole;
  std::array<double, kMostTerms> k{};  ///< In OpenCV's order.
};

}  // namespace gpufilters
