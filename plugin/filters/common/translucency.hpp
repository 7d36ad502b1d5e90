#pragma once

#include "filters/common/filter.hpp"

namespace gpufilters {

/// Tells kernels, with no wait, whether a frame has a pixel that is not opaque: if so, `found` holds `stamp`.
class Translucency {
 public:
  explicit Translucency(Engine& engine) : find_translucency_(engine) {}

  /// For frames with alpha.
  void reserve(Workspace& workspace);
  void look_at(const Frame& frame);

  [[nodiscard]] const Buffer& found() const { return *found_; }
  [[nodiscard]] int stamp() const { return static_cast<int>(stamp_); }

 private:
  LateLauncher<kernel::FindTranslucency> find_translucency_;
  Scratch<> found_;
  unsigned stamp_ = 0;
};

/// A frame's alpha, for the samples of one component.
kernel::Alphas alphas_of(const FrameInfo& frame, char component);

}  // namespace gpufilters
