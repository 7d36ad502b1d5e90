#pragma once

#include "filters/common/launcher.hpp"
#include "filters/common/layout.hpp"

namespace gpufilters {

/// Counts histograms on the device.
class Counter {
 public:
  static constexpr std::size_t kTotalsBytes = sizeof(std::uint32_t) * kernel::MAX_CHANNELS * kernel::BINS;

  explicit Counter(Engine& engine);

  void run(const Buffer& source, const LevelSource& reading, const kernel::Counting& counting);
  /// The levels of a whole frame.
  void run(const Buffer& source, const LevelSource& reading, bool skip_transparent = false);
  /// BINS words for each channel, from the latest run; zeros before the first.
  [[nodiscard]] const Buffer& totals() const { return *latest_; }

 private:
  Launcher<kernel::Count> count_;
  Launcher<kernel::CountWords> count_words_;
  std::shared_ptr<Buffer> latest_;
  std::shared_ptr<Buffer> zeroed_;
};

}  // namespace gpufilters
