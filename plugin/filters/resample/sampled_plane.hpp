#pragma once

#include "filters/common/filter.hpp"

namespace gpufilters {

/// One grid of a frame as an image, with deep samples as their plain values. Whether that takes a copy is up
/// to the device.
class SampledPlane {
 public:
  /// The group size of the kernels whose lanes run down a column, so that neighbours use neighbouring texels.
  static constexpr Extent kGroup = {32, 4};
  /// Their threads, for `across`.
  static Extent threads_for(const GridFitter& launcher, const kernel::SampleGrid& grid);

  void reserve(Workspace& workspace, const kernel::SampleGrid& grid, int sample_bytes);
  /// False if it was not reserved, or the device has no image for the grid.
  [[nodiscard]] bool exists() const { return image_.get() != nullptr; }

  /// The image of this frame's grid, for the launches that follow.
  const Image& load(Launcher<kernel::FillImage>& fill, const Buffer& source, const kernel::SampleGrid& grid,
                    int sample_type);

 private:
  Scratch<Image> image_;
  int texel_bytes_ = 0;
};

}  // namespace gpufilters
