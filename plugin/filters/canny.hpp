#pragma once

#include <cstdint>
#include <optional>

#include "filters/canny/parameters.hpp"
#include "filters/common/filter.hpp"
#include "filters/common/gaussian.hpp"
#include "filters/common/layout.hpp"

namespace gpufilters {

/// Canny's edge detector, equal to OpenCV's.
class Canny {
 public:
  using Settings = CannySettings;

  explicit Canny(Engine& engine);

  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  void run(const Frame& source, const Frame& target, const Settings& settings);

  /// The magnitudes that the latest run picked with `auto_threshold`, as Readback gives them.
  const kernel::Thresholds& fetch_thresholds() { return readback_.fetch(engine_.queue(), *picked_); }

 private:
  struct Planes {
    Scratch<> luma, blurred, edges, undecided, labels;
  };

  [[nodiscard]] bool can_fuse(const GaussianWeights& gaussian, const Settings& settings, int height) const;
  void find_candidates_fused(const Frame& source, const GaussianWeights& gaussian, const Settings& settings);
  void find_candidates_staged(const Frame& source, const GaussianWeights& gaussian, const Settings& settings);
  /// Gives the plane that has the result.
  const Buffer& blur(const Frame& source, const GaussianWeights& gaussian);
  void trace_and_paint(const Frame& source, const Frame& target, const Settings& settings);
  void paint(const Frame& source, const Frame& target, const Settings& settings);
  [[nodiscard]] Extent blocks() const;

  Engine& engine_;
  std::optional<Launcher<kernel::FindCandidates>> find_candidates_;  ///< Only in the GPU shape.
  Launcher<kernel::ReadLuma> read_luma_;
  Launcher<kernel::BlurLuma> blur_;
  Launcher<kernel::FindRange> find_range_;
  Launcher<kernel::Stretch> stretch_;
  Launcher<kernel::CountMagnitudes> count_magnitudes_;
  Launcher<kernel::PickThresholds> pick_thresholds_;
  Launcher<kernel::FindRidges> find_ridges_;
  Launcher<kernel::JoinPieces> join_pieces_;
  Launcher<kernel::SettlePieces> settle_pieces_;
  Launcher<kernel::PaintEdges> paint_edges_;
  std::optional<Launcher<kernel::SettleAndPaint>> settle_and_paint_;  ///< Only in the GPU shape.
  Launcher<kernel::PaintOverSource> paint_over_source_;
  LateLauncher<kernel::PaintOverDeepSource> paint_over_deep_source_;

  GaussianTable gaussian_table_;
  Scratch<> measurements_;
  Scratch<> picked_;
  Readback<kernel::Thresholds> readback_;
  kernel::CannyPlanes sizes_{};
  std::size_t bitmap_bytes_ = 0;
  Planes planes_;
};

}  // namespace gpufilters
