#pragma once

#include <cstring>

#include "filters/common/table.hpp"
#include "kernel_arguments.hpp"

namespace gpufilters {

/// The part of a rectangle that is inside a frame.
kernel::Bounds bounds_within(const Rectangle& area, int width, int height);
inline bool is_empty(const kernel::Bounds& bounds) {
  return bounds.right <= bounds.left || bounds.bottom <= bounds.top;
}

/// Makes the table of arguments/tile_lists.h. Items come from the top down.
class TileLists {
 public:
  explicit TileLists(Engine& engine) : table_(engine) {}

  void start(int width, int height);
  /// Gives the item's place in the table.
  template <typename Item>
  int add(const Item& item) {
    const std::size_t place = words_.size();
    words_.resize(place + sizeof item / sizeof(int));
    std::memcpy(&words_[place], &item, sizeof item);
    return static_cast<int>(place);
  }
  /// Lists an item wherever these bounds show. False if earlier items hide them all.
  bool cover(int item, const kernel::Bounds& bounds, bool is_opaque);
  void store(Workspace& workspace);

  [[nodiscard]] const kernel::ListedTiles& listed() const { return listed_; }
  const Buffer& operator*() const { return *table_; }

 private:
  struct Tile {
    int link = 0;
    bool is_closed = false;
  };

  Table table_;
  Extent size_;
  std::vector<int> words_;
  std::vector<Tile> tiles_;
  std::vector<int> corners_;  ///< Of the tiles that have a link.
  kernel::ListedTiles listed_{};
};

}  // namespace gpufilters
