#pragma once

#include <span>
#include <string>

#include "filters/common/translucency.hpp"

namespace gpufilters {

/// For a scaling of these runs of components. Where it has bits, the scaling weights by alpha as it goes.
kernel::AlphaInPixel alpha_in_pixel(const FrameInfo& source, std::span<const std::string> runs);

/// Follows the plain scaling of any other frame with alpha, and weights the samples that are not opaque.
class ScaleWeighting {
 public:
  explicit ScaleWeighting(Engine& engine) : translucency_(engine), weigh_scaled_(engine) {}

  void reserve(Workspace& workspace);
  void run(const Frame& source, const Frame& picture, const kernel::Scaling& scaling,
           std::span<const std::string> runs, const Buffer& tables);

 private:
  Translucency translucency_;
  LateLauncher<kernel::WeighScaled> weigh_scaled_;
};

}  // namespace gpufilters
