// The Gaussian of gpucanny and gpublur, for kernels/common/gaussian.h.
#pragma once

#include <array>

#include "filters/common/launcher.hpp"
#include "filters/common/table.hpp"
#include "filters/common/tiling.hpp"

namespace gpufilters {

/// Whole weights on either side of a centre.
class GaussianWeights {
 public:
  /// From 0 to 32. They add up to 256, and are rounded as OpenCV's are.
  explicit GaussianWeights(double sigma);
  /// All 1.
  static GaussianWeights box(int radius);

  /// Of the farthest weight that is not 0.
  [[nodiscard]] int radius() const { return radius_; }
  bool operator==(const GaussianWeights&) const = default;
  int operator[](int distance) const { return weights_.at(distance); }

 private:
  int radius_;
  std::array<int, kernel::MOST_GAUSSIAN_RADIUS + 1> weights_{256};
};

/// A Gaussian's weights on the device, for planes at full and at half resolution.
class GaussianTable {
 public:
  /// In place of a shift: an axis that is not blurred.
  static constexpr int kNone = 2;

  explicit GaussianTable(Engine& engine) : table_(engine) {}

  void reserve(Workspace& workspace, double sigma) {
    reserve(workspace, GaussianWeights(sigma), GaussianWeights(sigma / 2));
  }
  void reserve(Workspace& workspace, const GaussianWeights& full, const GaussianWeights& half);
  /// `shift` is log2 of the plane's subsampling.
  [[nodiscard]] kernel::Gaussian for_plane(Extent shift) const {
    return {each_.at(shift.x).across, each_.at(shift.y).down};
  }
  const Buffer& operator*() const { return *table_; }

 private:
  Table table_;
  std::vector<GaussianWeights> stored_;
  std::array<kernel::Gaussian, kNone + 1> each_{};
};

kernel::Tiling gaussian_tiling(const GridFitter& launcher, const PlanePair& planes,
                               const kernel::Gaussian& gaussian);

}  // namespace gpufilters
