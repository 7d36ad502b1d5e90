// A warp's settings, and the geometry that follows from them.
#pragma once

#include <vector>

#include "filters/resample/sampling.hpp"
#include "filters/resample/source_map.hpp"
#include "video/point_map.hpp"

namespace gpufilters {

/// Each list is empty, or passes its check below.
struct WarpShape {
  /// Empty unless `corners` are eight convex ones, or `matrix` is nine numbers with an inverse.
  [[nodiscard]] std::optional<Homography> from_unit_square() const;
  [[nodiscard]] std::optional<Homography> inverse_matrix() const;

  /// Whether every pixel stays where it is, in a frame of any size.
  [[nodiscard]] bool is_bare() const;
  [[nodiscard]] Geometry output_for(const Geometry& input) const;
  [[nodiscard]] SourceMap source_map(const Geometry& input) const;
  [[nodiscard]] PointMap point_map(const Geometry& input) const;

  std::vector<double> corners{};
  std::vector<double> matrix{};
  int width = 0;  ///< 0 is the input's.
  int height = 0;
  LensModel lens = LensModel::Pinhole;
  std::vector<double> camera{};      ///< fx, fy, cx, cy.
  std::vector<double> distortion{};  ///< Up to Lens::kMostTerms.
  double zoom = 1;
  double skew = 0;           ///< Of `camera`.
  int calibrated_width = 0;  ///< Of the frames that `camera` is for, or 0 for any.
  int calibrated_height = 0;
};

struct WarpSettings : WarpShape, SamplingSettings {};

}  // namespace gpufilters
