#pragma once

#include "filters/common/converter.hpp"
#include "filters/gray.hpp"

namespace gpufilters {

enum class Operation { Dilate, Erode, Open, Close, Gradient, TopHat, BlackHat };
enum class WindowShape { Rectangle, Ellipse, Cross };

struct MorphologySettings {
  Operation operation = Operation::Dilate;
  WindowShape shape = WindowShape::Rectangle;
  int size = 3;  ///< 1 to 63; an even one counts as the next odd.
};

/// Dilation, erosion and their combinations on luma at its own depth, equal to OpenCV's.
class Morphology {
 public:
  using Settings = MorphologySettings;

  explicit Morphology(Engine& engine);

  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  void run(const Frame& source, const Frame& target, const Settings& settings);

 private:
  /// Between frames that start with a plane of levels. `other` counts only if `how` has a sign.
  void dilate(const Frame& source, const Frame& target, const kernel::Passes& passes, kernel::Dilation how,
              const Frame& other);

  Gray gray_;
  Launcher<kernel::Dilate> dilate_;
  LateLauncher<kernel::DilateDeep> dilate_deep_;
  Launcher<kernel::ShowLevels> show_levels_;
  Converter converter_;
  DeepAlphaCopier deep_alpha_;
  Format gray_format_ = format_named("GRAY8");  ///< With the input's depth.
  Scratch<> levels_;                            ///< The source's, and then the result of two steps.
  Scratch<> first_step_;
};

}  // namespace gpufilters
