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
  std::optional<Launcher> find_candidates_;  ///< Only in the GPU shape.
  Launcher read_luma_;
  Launcher blur_;
  Launcher find_range_;
  Launcher stretch_;
  Launcher find_gradients_;
  Launcher count_magnitudes_;
  Launcher pick_thresholds_;
  Launcher thin_;
  Launcher join_pieces_;
  Launcher settle_pieces_;
  Launcher paint_edges_;
  Launcher paint_over_source_;

  std::shared_ptr<Buffer> measurements_;
  std::shared_ptr<Buffer> picked_;
  kernel::CannyPlanes sizes_{};
  Planes planes_;
  Settings settings_;  ///< Of the latest frame.
};

}  // namespace gpufilters
