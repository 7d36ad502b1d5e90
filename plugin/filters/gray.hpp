#pragma once

#include "filters/common/color.hpp"
#include "filters/common/filter.hpp"

namespace gpufilters {

struct GraySettings {
  Weights weights = Weights::Luma;
};

/// Replaces each pixel with its gray level.
class Gray {
 public:
  using Settings = GraySettings;

  explicit Gray(Engine& engine);

  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  void run(const Frame& source, const Frame& target, const Settings& settings);

 private:
  void run_deep(const Frame& source, const Frame& target, Weights weights);

  Launcher<kernel::Gray> gray_;
  LateLauncher<kernel::GrayDeep> gray_deep_;
};

}  // namespace gpufilters
