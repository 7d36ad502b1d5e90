#include "filters/blur/region_mask.hpp"

#include <algorithm>

namespace gpufilters {
namespace {

/// The part of `length` from `start` that lies within `size`, as its start and length.
std::pair<int, int> clipped(int start, int length, int size) {
  const auto inside = [size](std::int64_t place) {
    return static_cast<int>(std::clamp<std::int64_t>(place, 0, size));
  };
  return {inside(start), inside(std::int64_t{start} + length) - inside(start)};
}

}  // namespace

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
    const auto [x, width] = clipped(region.x, region.width, size_.x);
    const auto [y, height] = clipped(region.y, region.height, size_.y);
    if (width <= 0 || height <= 0) continue;
    visible.push_back({x, y, width, height});
    bounds_ = {std::min(bounds_.left, x), std::min(bounds_.top, y), std::max(bounds_.right, x + width),
               std::max(bounds_.bottom, y + height)};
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
