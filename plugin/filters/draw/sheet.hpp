#pragma once

#include <map>

#include "filters/common/table.hpp"

namespace gpufilters {

/// Dense rows, of ARGB words or else of a byte of coverage for each pixel.
struct Bitmap {
  int width = 0;
  int height = 0;
  bool is_argb = false;
  std::vector<int> words{};
};
using SharedBitmap = std::shared_ptr<const Bitmap>;

/// The bitmaps that recent frames have shown, in one table. It is uploaded only when a new one joins them.
class Sheet {
 public:
  explicit Sheet(Engine& engine) : table_(engine) {}

  void hold(Workspace& workspace, std::span<const SharedBitmap> bitmaps, const Light& light);
  /// Where one of the last call's begins, in words.
  [[nodiscard]] int place_of(const SharedBitmap& bitmap) const { return places_.at(bitmap); }
  /// Null if it has never held any.
  [[nodiscard]] const Buffer* buffer() const { return table_.exists() ? &*table_ : nullptr; }

 private:
  Table table_;
  Light light_;
  std::vector<int> words_;
  std::map<SharedBitmap, int> places_;
};

}  // namespace gpufilters
