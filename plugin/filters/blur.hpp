#pragma once

#include "filters/blur/hider.hpp"
#include "filters/blur/plane_blur.hpp"
#include "filters/common/converter.hpp"

namespace gpufilters {

/// Blurs, sharpens or hides a frame, or regions of it.
class Blur {
 public:
  using Settings = BlurSettings;

  explicit Blur(Engine& engine);

  /// Whether every frame stays as it is.
  static bool changes_nothing(const Settings& settings);

  static Needs needs(const FrameInfo& input, const FrameInfo& output, const Settings& settings);
  /// The regions do not matter to it.
  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  /// A frame's regions join those of the settings. Its job has the same.
  void stage(Workspace& workspace, const FrameInfo& input, std::span<const Rectangle> regions,
             const Settings& settings);
  void run(const Job& job, const Settings& settings);

 private:
  void blur_planes(const Frame& source, const Frame& target, const Settings& settings);
  void blur_joined_with_alpha(const Frame& source, const Frame& target, const Settings& settings);

  PlaneBlur plane_blur_;
  Hider hider_;
  LateLauncher<kernel::JoinWithAlpha> join_with_alpha_;
  Copier copier_;
  std::array<Scratch<>, 2> joined_;  ///< Planes with their alpha, before and after.
};

}  // namespace gpufilters
