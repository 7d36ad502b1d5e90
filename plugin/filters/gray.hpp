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

  void run(const Frame& source, const Frame& target, const Settings& settings);

 private:
  Launcher<kernel::Gray> gray_;
};

}  // namespace gpufilters
