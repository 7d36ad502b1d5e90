#pragma once

#include "filters/blur/plane_blur.hpp"
#include "filters/common/converter.hpp"

namespace gpufilters {

/// Blurs or sharpens a frame, or regions of it, in its own format, and then converts.
class Blur {
 public:
  using Settings = BlurSettings;

  explicit Blur(Engine& engine);

  /// Whether every frame stays as it is.
  static bool changes_nothing(const Settings& settings);

  /// The regions do not matter to it.
  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  /// With Where::Inside, `source` may be `target`.
  void run(const Frame& source, const Frame& target, const Settings& settings);

  Converter& converter() { return converter_; }

 private:
  void blur_planes(const Frame& source, const Frame& target, const Settings& settings);
  void blur_joined_with_alpha(const Frame& source, const Frame& target, const Settings& settings);

  PlaneBlur plane_blur_;
  LateLauncher<kernel::JoinWithAlpha> join_with_alpha_;
  Copier copier_;
  Converter converter_;
  Scratch<> planar_;                 ///< Packed 4:2:2, in planes.
  std::array<Scratch<>, 2> joined_;  ///< Planes with their alpha, before and after.
};

}  // namespace gpufilters
