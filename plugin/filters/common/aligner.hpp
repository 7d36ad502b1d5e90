#pragma once

#include "filters/common/filter.hpp"

namespace gpufilters {

/// Every filter is several times slower on rows that start inside a word, as after some crops. One copy costs
/// less. Few streams ever need it, so its memory is taken for the first frame that does.
class Aligner {
 public:
  struct Settings {
    /// Of packed 4:2:2 in words, the copy leaves out the first pixel's luma and keeps its chroma.
    bool moves_luma = false;
  };

  explicit Aligner(Engine& engine);

  /// `source` itself, or its samples in `copy`.
  Frame aligned(const Frame& source, Workspace& workspace, Scratch<>& copy);
  /// `target` has room for whole spans of words.
  void run(const Frame& source, const Frame& target, Settings settings);

 private:
  Launcher<kernel::AlignRows> align_rows_;
};

}  // namespace gpufilters
