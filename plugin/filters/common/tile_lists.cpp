#include "filters/common/tile_lists.hpp"

#include <algorithm>

namespace gpufilters {

using kernel::LISTED_TILE_HEIGHT;
using kernel::LISTED_TILE_WIDTH;

kernel::Bounds bounds_within(const Rectangle& area, int width, int height) {
  const auto inside = [](std::int64_t place, int size) {
    return static_cast<int>(std::clamp<std::int64_t>(place, 0, size));
  };
  return {inside(area.x, width), inside(area.y, height), inside(std::int64_t{area.x} + area.width, width),
          inside(std::int64_t{area.y} + area.height, height)};
}

void TileLists::start(int width, int height) {
  size_ = {width, height};
  words_.assign(1, 0);  // No link is at 0.
  tiles_.assign(std::size_t{1} * divide_up(width, LISTED_TILE_WIDTH) * divide_up(height, LISTED_TILE_HEIGHT),
                {});
  corners_.clear();
}

bool TileLists::cover(int item, const kernel::Bounds& bounds, bool is_opaque) {
  if (is_empty(bounds)) return false;
  const int columns = divide_up(size_.x, LISTED_TILE_WIDTH);
  bool shows = false;
  for (int y = bounds.top / LISTED_TILE_HEIGHT * LISTED_TILE_HEIGHT; y < bounds.bottom;
       y += LISTED_TILE_HEIGHT) {
    const bool fills_rows =
        is_opaque && bounds.top <= y && bounds.bottom >= std::min(y + LISTED_TILE_HEIGHT, size_.y);
    for (int x = bounds.left / LISTED_TILE_WIDTH * LISTED_TILE_WIDTH; x < bounds.right;
         x += LISTED_TILE_WIDTH) {
      Tile& tile = tiles_[y / LISTED_TILE_HEIGHT * columns + x / LISTED_TILE_WIDTH];
      if (tile.is_closed || (tile.link != 0 && words_[tile.link] == item)) continue;
      if (tile.link == 0) corners_.push_back(x | y << 16);
      words_.push_back(item);
      words_.push_back(tile.link);
      tile = {static_cast<int>(words_.size()) - 2,
              fills_rows && bounds.left <= x && bounds.right >= std::min(x + LISTED_TILE_WIDTH, size_.x)};
      shows = true;
    }
  }
  return shows;
}

void TileLists::store(Workspace& workspace) {
  listed_ = {static_cast<int>(words_.size()), static_cast<int>(corners_.size())};
  const int columns = divide_up(size_.x, LISTED_TILE_WIDTH);
  for (const int corner : corners_) {
    words_.push_back(corner);
    words_.push_back(
        tiles_[(corner >> 16) / LISTED_TILE_HEIGHT * columns + (corner & 0xffff) / LISTED_TILE_WIDTH].link);
  }
  if (!corners_.empty()) table_.store(workspace, words_);
}

}  // namespace gpufilters
