#pragma once

#include <array>
#include <optional>

#include "video/geometry.hpp"

namespace gpufilters {

enum class LensModel { Pinhole, Fisheye };

/// OpenCV's lens models, on points in units of the focal length from the optical axis.
struct Lens {
  /// What a point at this squared radius is multiplied by.
  [[nodiscard]] double radial_factor(double square) const;
  /// p1 and p2.
  [[nodiscard]] Point tangential() const { return model == LensModel::Pinhole ? Point{k[2], k[3]} : Point{}; }
  /// The squared radius at which the distorted radius stops growing, or `most`. It takes some microseconds.
  [[nodiscard]] double last_square(double most) const;

  [[nodiscard]] Point distorted(Point point) const;
  /// The point within `last_square` that `distorted` takes there, if there is one.
  [[nodiscard]] std::optional<Point> undistorted(Point seen, double last_square) const;

  bool operator==(const Lens&) const = default;

  LensModel model = LensModel::Pinhole;
  std::array<double, 8> k{};  ///< In OpenCV's order.
};

}  // namespace gpufilters
