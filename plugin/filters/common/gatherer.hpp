#pragma once

#include "filters/common/launcher.hpp"
#include "video/array.hpp"

namespace gpufilters {

/// Copies arrays that are on the device into frames.
class Gatherer {
 public:
  explicit Gatherer(Engine& engine) : gather_array_(engine) {}

  /// The array's first sample is `first` bytes into `source`. The target's rows are whole words, and its
  /// padding becomes 0. Throws std::invalid_argument for a step of 2 GiB or more.
  void run(const Buffer& source, unsigned first, const ArraySteps& steps, const Frame& target);

 private:
  Launcher<kernel::GatherArray> gather_array_;
};

}  // namespace gpufilters
