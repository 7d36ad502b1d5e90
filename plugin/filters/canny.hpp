#pragma once

#include <cstdint>
#include <optional>

#include "filters/canny_parameters.hpp"
#include "filters/common/filter.hpp"
#include "filters/common/layout.hpp"

namespace gpufilters {

/// Canny's edge detector, equal to OpenCV's.
class Canny {
 public:
  using Settings = CannySettings;

  explicit Canny(Engine& engine);

  void configure(const FrameInfo& input, const FrameInfo& output);
  void run(const Frame& source, const Frame& target, const Settings& settings);

  /// Those of the latest frame, which it waits for.
  GradientThresholds current_thresholds();

 private:
  struct Planes {
    std::shared_ptr<Buffer> luma, blurred, gradients, edges, undecided, labels;
  };

  [[nodiscard]] bool can_fuse(const kernel::Gaussian& gaussian) const;
  void find_candidates_fused(const Frame& source, const kernel::Gaussian& gaussian);
  void find_candidates_staged(const Frame& source, const kernel::Gaussian& gaussian);
  void trace();
  void paint(const Frame& source, const Frame& target);
  [[nodiscard]] Extent blocks() const;

  Engine& engine_;
  std::optional<Launcher<kernel::FindCandidates>> find_candidates_;  ///< Only in the GPU shape.
  Launcher<kernel::ReadLuma> read_luma_;
  Launcher<kernel::Blur> blur_;
  Launcher<kernel::FindRange> find_range_;
  Launcher<kernel::Stretch> stretch_;
  Launcher<kernel::FindGradients> find_gradients_;
  Launcher<kernel::CountMagnitudes> count_magnitudes_;
  Launcher<kernel::PickThresholds> pick_thresholds_;
  Launcher<kernel::Thin> thin_;
  Launcher<kernel::JoinPieces> join_pieces_;
  Launcher<kernel::SettlePieces> settle_pieces_;
  Launcher<kernel::PaintEdges> paint_edges_;
  Launcher<kernel::PaintOverSource> paint_over_source_;

  std::shared_ptr<Buffer> measurements_;
  std::shared_ptr<Buffer> picked_;
  kernel::CannyPlanes sizes_{};
  Planes planes_;
  Settings settings_;  ///< Of the latest frame.
};

}  // namespace gpufilters
