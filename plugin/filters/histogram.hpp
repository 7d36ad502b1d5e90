#pragma once

#include <array>

#include "filters/common/counter.hpp"
#include "filters/common/filter.hpp"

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
  using Bins = std::array<std::uint32_t, std::size_t{kernel::MAX_CHANNELS} * kernel::BINS>;

  explicit Histogram(Engine& engine);

  static Needs needs(const FrameInfo& input, const FrameInfo& output, const Settings& settings);
  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  void count(const Frame& source, const Settings& settings);
  /// The latest count, as Readback gives it.
  const Bins& fetch_bins() { return readback_.fetch(draw_chart_.queue(), counter_.totals()); }
  /// Draws a chart of the latest count over `target`, if one is wanted.
  void draw(const Frame& source, const Frame& target, const Settings& settings);

  void run(const Job& job, const Settings& settings) {
    count(job.source, settings);
    if (job.target) draw(job.source, *job.target, settings);
  }

 private:
  Counter counter_;
  Launcher<kernel::ShapeCurves> shape_curves_;
  Launcher<kernel::DrawChart> draw_chart_;
  Scratch<> curves_;
  Readback<Bins> readback_;
  Channels counted_ = Channels::Rgb;
};

}  // namespace gpufilters
