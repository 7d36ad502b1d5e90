#pragma once

#include <span>

#include "filters/common/counter.hpp"
#include "filters/flip.hpp"

namespace gpufilters {

enum class Channels { Rgb, Luma, Yuv };
enum class ChartPlace { None, Corner, Full };
enum class ChartScale { Linear, Log };

struct HistogramSettings {
  Channels channels = Channels::Rgb;
  Rectangle region{};  ///< Clipped to the frame; a size of 0 reaches the far edge.
  bool skip_transparent = false;
  ChartPlace chart = ChartPlace::None;
  ChartScale scale = ChartScale::Linear;
};

/// Counts 256 bins per channel, and draws them.
class Histogram {
 public:
  using Settings = HistogramSettings;
  /// 256 bins for each of three channels. Luma fills the first.
  using Bins = std::span<const std::uint32_t, std::size_t{kernel::MAX_CHANNELS} * kernel::BINS>;
  static constexpr std::size_t kDownloadSlots = 8;

  explicit Histogram(Engine& engine);

  void configure(const FrameInfo& input, const FrameInfo& output) { copy_.configure(input, output); }
  void count(const Frame& source, const Settings& settings);
  /// The latest count, once the queue has come this far. It lasts until kDownloadSlots more are asked for.
  Bins download();
  /// Copies or converts the video, under a chart of the latest count if one is wanted. `source` may be
  /// `target`.
  void draw(const Frame& source, const Frame& target, const Settings& settings);

  void run(const Frame& source, const Frame& target, const Settings& settings) {
    count(source, settings);
    draw(source, target, settings);
  }

 private:
  Engine& engine_;
  Counter counter_;
  Flip copy_;
  Launcher<kernel::ShapeCurves> shape_curves_;
  Launcher<kernel::DrawChart> draw_chart_;
  std::shared_ptr<Buffer> curves_;
  std::shared_ptr<HostBuffer> slots_;
  std::size_t downloads_ = 0;
  Channels counted_ = Channels::Rgb;
};

}  // namespace gpufilters
