#pragma once

#include "filters/common/filter.hpp"

namespace gpufilters {

/// Every filter is several times slower on rows that start inside a word, as after some crops. One copy costs
/// less. Few streams ever need it, so its memory is taken for the first frame that does.
class Aligner {
 public:
  explicit Aligner(Engine& engine) : align_rows_(engine) {}

  /// `source` itself, or its samples in `copy`.
  Frame aligned(const Frame& source, Workspace& workspace, Scratch<>& copy);

 private:
  /// `target` has room for whole spans of words. `moves_luma` leaves out the first luma of packed 4:2:2, and
  /// keeps its chroma.
  void run(const Frame& source, const Frame& target, bool moves_luma);

  Launcher<kernel::AlignRows> align_rows_;
};

}  // namespace gpufilters
