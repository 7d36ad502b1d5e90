#include "filters/blur/region_mask.hpp"

#include <algorithm>

#include "filters/common/tile_lists.hpp"

namespace gpufilters {

void RegionMask::reserve(Workspace& workspace, const FrameInfo& frame) {
  marked_.reset();
  size_ = {frame.width, frame.height};
  workspace.take(bits_, sizeof(std::uint32_t) * pitch() * round_up(size_.y, 2));
}

void RegionMask::mark(std::span<const Rectangle> regions, bool inverts, int rows) {
  if (std::exchange(size_.y, rows) != rows) marked_.reset();
  std::vector<Rectangle> visible;
  bounds_ = inverts ? kernel::Area{0, 0, size_.x, size_.y} : kernel::Area{size_.x, size_.y, 0, 0};
  for (const Rectangle& region : regions) {
    const kernel::Bounds part = bounds_within(region, size_.x, size_.y);
    if (is_empty(part)) continue;
    visible.push_back({part.left, part.top, part.right - part.left, part.bottom - part.top});
    bounds_ = {std::min(bounds_.left, part.left), std::min(bounds_.top, part.top),
               std::max(bounds_.right, part.right), std::max(bounds_.bottom, part.bottom)};
  }
  if (marked_ && marked_->first == visible && marked_->second == inverts) return;

  marked_.reset();
  for (std::size_t done = 0; done == 0 || done < visible.size(); done += kernel::REGIONS_AT_ONCE) {
    kernel::Regions batch{};
    for (; batch.count < kernel::REGIONS_AT_ONCE && done + batch.count < visible.size(); ++batch.count) {
      const Rectangle& region = visible[done + batch.count];
      batch.each[batch.count] = {region.x | region.y << 16,
                                 (region.x + region.width) | (region.y + region.height) << 16};
    }
    mark_regions_.across({pitch(), round_up(size_.y, 2)}, {128, 2},
                         {.mask = *bits_,
                          .pitch = pitch(),
                          .width = size_.x,
                          .height = size_.y,
                          .regions = batch,
                          .inverts = inverts,
                          .is_new = done == 0});
  }
  marked_.emplace(std::move(visible), inverts);
}

}  // namespace gpufilters
