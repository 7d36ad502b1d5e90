#pragma once

#include "filters/blur/settings.hpp"
#include "filters/common/filter.hpp"
#include "filters/common/tile_lists.hpp"

namespace gpufilters {

/// The rows of a region that belong to one field, as rows of that field's picture.
Rectangle within_field(const Rectangle& region, int parity);

/// Does what BlurSettings::paints stands for, in a time that does not grow with the strength.
class Hider {
 public:
  explicit Hider(Engine& engine);

  void stage(Workspace& workspace, const FrameInfo& frame, std::span<const Rectangle> regions,
             const BlurSettings& settings);
  /// The target has the source's picture already, unless the outside is filled.
  void run(const Job& job);

 private:
  /// For a frame, or for one of its fields.
  struct Picture {
    TileLists lists;
    kernel::Hiding how{};
    int averaged = 0;  ///< The regions that need means.
  };

  void stage(Workspace& workspace, const FrameInfo& frame, std::optional<int> field,
             std::span<const Rectangle> regions, const BlurSettings& settings);
  Picture& picture_of(std::optional<int> field) { return pictures_[field.value_or(2)]; }

  Launcher<kernel::SumCells> sum_cells_;
  Launcher<kernel::PaintCells> paint_cells_;
  std::array<Picture, 3> pictures_;
  Scratch<> shares_;
};

}  // namespace gpufilters
