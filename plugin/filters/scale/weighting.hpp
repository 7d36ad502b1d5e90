#pragma once

#include <span>
#include <string>

#include "filters/common/translucency.hpp"

namespace gpufilters {

/// Follows a plain scaling, and weights by alpha the colours of the samples that are not opaque.
class ScaleWeighting {
 public:
  explicit ScaleWeighting(Engine& engine) : translucency_(engine), weigh_scaled_(engine) {}

  /// For frames with alpha.
  void build();
  void reserve(Workspace& workspace) { translucency_.reserve(workspace); }

  /// For a scaling with one plane for each run of components. Where it has `watched_bits`, scale_with_alpha
  /// can take the place of scale_tiles, and weighs by itself.
  [[nodiscard]] static kernel::Weighting of(const FrameInfo& source, const kernel::ScaledPlane& plane,
                                            std::span<const std::string> runs, std::size_t run);

  /// For any other scaling. `begin` comes before it, and its kernels get the translucency if they watch.
  void begin(const Frame& source, bool is_watched);
  [[nodiscard]] const Translucency& translucency() const { return translucency_; }
  void finish(const Frame& source, const Frame& picture, const kernel::Scaling& scaling,
              std::span<const std::string> runs, const Buffer& tables);

 private:
  Translucency translucency_;
  LateLauncher<kernel::WeighScaled> weigh_scaled_;
};

}  // namespace gpufilters
