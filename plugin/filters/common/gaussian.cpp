#include "filters/common/gaussian.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace gpufilters {
namespace {

constexpr std::size_t kMostInts = 1024;

int weight_at(const GaussianWeights& weights, int offset) {
  return std::abs(offset) <= weights.radius() ? weights[std::abs(offset)] : 0;
}

/// `lead` is how far input 0 is before output 0.
int add_quads(std::vector<int>& table, const GaussianWeights& weights, int lead) {
  table.resize(round_up(static_cast<int>(table.size()), 4));
  const int first = static_cast<int>(table.size());
  for (int i = 0; i < round_up(2 * lead + 4, 4); ++i) {
    unsigned word = 0;
    for (int b = 0; b < 4; ++b)
      word |= static_cast<unsigned>(weight_at(weights, i / 4 * 4 + b - i % 4 - lead)) << 8 * b;
    table.push_back(static_cast<int>(word));
  }
  return first;
}

kernel::Gaussian add_gaussian(std::vector<int>& table, const GaussianWeights& weights) {
  const int radius = weights.radius();
  const int reach = radius + kernel::GAUSSIAN_PADDING;
  const int centre = static_cast<int>(table.size()) + reach;
  for (int offset = -reach; offset <= reach; ++offset) table.push_back(weight_at(weights, offset));
  return {.across = {radius, centre, add_quads(table, weights, round_up(radius, 4))},
          .down = {radius, centre, add_quads(table, weights, radius)}};
}

}  // namespace

GaussianWeights::GaussianWeights(double sigma)
    : radius_((static_cast<int>(std::nearbyint(6 * sigma + 1)) | 1) / 2) {
  std::array<double, kernel::MOST_GAUSSIAN_RADIUS + 1> exact{1};
  double total = 1;
  for (int tap = 1; tap <= radius_; ++tap) {
    exact.at(tap) = std::exp(-tap * tap / (2 * sigma * sigma));
    total += 2 * exact[tap];
  }

  // Each tap's rounding error is carried inward, and the centre takes what is left.
  double error = 0;
  for (int tap = radius_; tap > 0; --tap) {
    const double wanted = exact[tap] / total * 256 + error;
    weights_[tap] = static_cast<int>(std::nearbyint(wanted));
    error = wanted - weights_[tap];
    weights_[0] -= 2 * weights_[tap];
  }
  while (weights_[radius_] == 0) --radius_;
}

GaussianWeights GaussianWeights::box(int radius) {
  GaussianWeights box(0);
  box.radius_ = radius;
  std::fill_n(box.weights_.begin(), radius + 1, 1);
  return box;
}

void GaussianTable::reserve(Workspace& workspace, const GaussianWeights& full, const GaussianWeights& half) {
  const std::vector wanted = {full, half, GaussianWeights(0)};
  if (stored_ == wanted && table_.exists()) return;
  stored_.clear();
  std::vector<int> table;
  for (std::size_t i = 0; i < each_.size(); ++i) each_[i] = add_gaussian(table, wanted[i]);
  table.resize(kMostInts);  // So that no other weights need more memory.
  table_.store(workspace, table);
  stored_ = wanted;
}

kernel::Tiling gaussian_tiling(const GridFitter& launcher, const PlanePair& planes,
                               const kernel::Gaussian& gaussian) {
  const int halo = 2 * round_up(gaussian.across.radius, launcher.span());
  if (launcher.has_cpu_shape())
    return tiling_of(planes, kernel::CPU_GAUSSIAN_SAMPLES / planes.channels - halo,
                     kernel::CPU_GAUSSIAN_ROWS);
  const int lines = static_cast<int>(std::bit_ceil<unsigned>(planes.channels));
  return tiling_of(planes, kernel::GPU_GAUSSIAN_SAMPLES / lines - halo, kernel::TILE_ROWS);
}

}  // namespace gpufilters
