#pragma once

#include <span>

#include "filters/common/filter.hpp"

namespace gpufilters {

/// A bit for each pixel of a frame that is inside some rectangles, or outside them all.
class RegionMask {
 public:
  explicit RegionMask(Engine& engine) : mark_regions_(engine) {}

  void reserve(Workspace& workspace, const FrameInfo& frame);
  /// The regions may be anywhere, and as many as there are. They travel as arguments, so this never waits.
  /// `rows` is at most the reserved height.
  void mark(std::span<const Rectangle> regions, bool inverts, int rows);

  /// Null unless it is reserved.
  [[nodiscard]] const Buffer* bits() const { return bits_.get(); }
  /// In words.
  [[nodiscard]] int pitch() const { return divide_up(size_.x, 32) + 1; }
  /// Around all the pixels that are marked. It is empty if there are none.
  [[nodiscard]] const kernel::Area& bounds() const { return bounds_; }

 private:
  Launcher<kernel::MarkRegions> mark_regions_;
  Scratch<> bits_;
  Extent size_;
  kernel::Area bounds_{};
  std::optional<std::pair<std::vector<Rectangle>, bool>> marked_;  ///< What the bits show.
};

}  // namespace gpufilters
