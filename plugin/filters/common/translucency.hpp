#pragma once

#include "filters/common/filter.hpp"

namespace gpufilters {

/// Tells kernels, with no wait, whether a frame has a pixel that is not opaque: if so, `found` holds `stamp`.
class Translucency {
 public:
  explicit Translucency(Engine& engine) : find_translucency_(engine) {}

  /// For frames with alpha.
  void build() { find_translucency_.build(); }
  void reserve(Workspace& workspace) { workspace.take(found_, sizeof(int), Workspace::Contents::Zeros); }

  /// Starts on a frame, whose own kernels will store the stamp.
  void expect_report() { ++stamp_; }
  /// Starts on a frame by reading its alpha.
  void look_at(const Frame& frame);

  /// Null unless it is reserved.
  [[nodiscard]] const Buffer* found() const { return found_.get(); }
  [[nodiscard]] int stamp() const { return static_cast<int>(stamp_); }

 private:
  LateLauncher<kernel::FindTranslucency> find_translucency_;
  Scratch<> found_;
  unsigned stamp_ = 0;
};

/// A frame's alpha, for the samples of one component.
kernel::Alphas alphas_of(const FrameInfo& frame, char component);

}  // namespace gpufilters
