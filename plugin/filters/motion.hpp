#pragma once

#include "filters/blobs/labeller.hpp"
#include "filters/common/table.hpp"

namespace gpufilters {

enum class MotionOutput { Video, Mask };

struct MotionSettings {
  double sensitivity = 0.5;
  double min_size = 0.02;
  double learning_time = 10;
  std::vector<Rectangle> ignored{};
  MotionOutput output = MotionOutput::Video;
};

/// Learns a fixed camera's background, and finds what differs from it.
class MotionDetector {
 public:
  using Settings = MotionSettings;

  explicit MotionDetector(Engine& engine);

  static Needs needs(const FrameInfo& input, const FrameInfo& output, const Settings& settings);
  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  /// `interval` is the seconds since the last frame.
  void run(const Job& job, const Settings& settings, double interval = 1 / 30.0);
  /// In the frame's pixels, once that run is done and before the next. If most of the scene has changed,
  /// there are none, and learning starts afresh.
  std::vector<Blob> found();

 private:
  Launcher<kernel::AverageCells> average_cells_;
  Launcher<kernel::JudgeCells> judge_cells_;
  Launcher<kernel::PlantMotion> plant_motion_;
  Launcher<kernel::PaintMotion> paint_motion_;
  Labeller labeller_;
  Table watched_;
  Scratch<> cells_;
  Scratch<> gains_;
  Scratch<> moving_;
  Extent size_;
  std::optional<double> learnt_for_;  ///< Seconds.
};

}  // namespace gpufilters
