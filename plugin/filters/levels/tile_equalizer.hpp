#pragma once

#include "filters/common/filter.hpp"
#include "filters/common/layout.hpp"

namespace gpufilters {

/// Contrast-limited equalising of a plane of bytes, tile by tile, as OpenCV's CLAHE does it.
class TileEqualizer {
 public:
  explicit TileEqualizer(Engine& engine) : count_tiles_(engine), shape_tiles_(engine), blend_tiles_(engine) {}

  void reserve(Workspace& workspace, int tiles);
  /// Both planes are gray frames of one range, and may be the same.
  void run(const Frame& source, const Frame& target, int tiles, double clip_limit);

  /// The first half of that, which leaves the tiles' curves.
  kernel::ClaheTiles shape(const Frame& source, int tiles, double clip_limit, bool is_fine);
  [[nodiscard]] const Buffer& curves() const { return *regions_; }

 private:
  Launcher<kernel::CountTiles> count_tiles_;
  Launcher<kernel::ShapeTiles> shape_tiles_;
  Launcher<kernel::BlendTiles> blend_tiles_;
  Scratch<> totals_;
  Scratch<> regions_;
};

}  // namespace gpufilters
