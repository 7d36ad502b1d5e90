#pragma once

#include "filters/common/converter.hpp"
#include "filters/common/counter.hpp"
#include "filters/common/filter.hpp"

namespace gpufilters {

enum class ThresholdMethod { Fixed, Otsu, Triangle, Adaptive };

struct BinarizeSettings {
  /// Whether each frame has one threshold of its own.
  [[nodiscard]] bool picks_threshold() const {
    return method == ThresholdMethod::Otsu || method == ThresholdMethod::Triangle;
  }

  int threshold = 123;
  Weights weights = Weights::Average;
  bool invert = false;
  ThresholdMethod method = ThresholdMethod::Fixed;
  int block_size = 15;  ///< 3 to 255; an even one counts as the next odd.
  int offset = 5;
  bool skip_transparent = false;
};

/// White where the gray level is above a threshold, else black.
class Binarize {
 public:
  using Settings = BinarizeSettings;

  explicit Binarize(Engine& engine);

  static Needs needs(const FrameInfo& input, const FrameInfo& output, const Settings& settings);
  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  void run(const Frame& source, const Frame& target, const Settings& settings);

  /// The threshold that the latest run picked, as Readback gives it. The triangle method can pick -1 and 256.
  const int& fetch_threshold() { return readback_.fetch(binarize_.queue(), *picked_); }

 private:
  void compare(const Frame& source, const LevelSource& levels, const Frame& target,
               const kernel::Comparison& how);
  void pick_threshold(const Frame& source, const LevelSource& levels, const Settings& settings);
  void compare_with_blocks(const Frame& source, const LevelSource& levels, const Frame& target,
                           const kernel::Comparison& how, const Settings& settings);

  Launcher<kernel::Binarize> binarize_;
  std::optional<Launcher<kernel::BinarizeYuv>> binarize_yuv_;  ///< Only in the GPU shape.
  Launcher<kernel::BinarizeWords> binarize_words_;
  Launcher<kernel::PickThreshold> pick_threshold_;
  Launcher<kernel::SumDown> sum_down_;
  Launcher<kernel::BinarizeByBlocks> binarize_by_blocks_;
  DeepAlphaCopier deep_alpha_;
  Counter counter_;
  Scratch<> picked_;
  Readback<int> readback_;
  Scratch<> strip_sums_;
};

}  // namespace gpufilters
