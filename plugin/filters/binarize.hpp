#pragma once

#include "filters/common/counter.hpp"
#include "filters/common/filter.hpp"

namespace gpufilters {

enum class ThresholdMethod { Fixed, Otsu, Triangle, Adaptive };

struct BinarizeSettings {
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

  void configure(const FrameInfo& input, const FrameInfo& output);
  void run(const Frame& source, const Frame& target, const Settings& settings);

  /// That of the latest frame, which it waits for. The triangle method can give -1 and 256. The adaptive
  /// method has no single threshold, and reports the `threshold` setting.
  int current_threshold();

 private:
  void compare(const Frame& source, const LevelSource& levels, const Frame& target);
  void pick_threshold(const Frame& source, const LevelSource& levels, const Settings& settings);
  void sum_blocks(const Frame& source, const LevelSource& levels, int radius);

  Engine& engine_;
  Launcher<kernel::Binarize> binarize_;
  Launcher<kernel::BinarizeWords> binarize_words_;
  Launcher<kernel::PickThreshold> pick_threshold_;
  Launcher<kernel::SumDown> sum_down_;
  Launcher<kernel::SumAcross> sum_across_;
  Counter counter_;
  std::shared_ptr<Buffer> picked_;
  std::shared_ptr<Buffer> strip_sums_;
  std::shared_ptr<Buffer> block_sums_;
  int sums_pitch_ = 0;
  kernel::Comparison latest_{};
};

}  // namespace gpufilters
