#pragma once

#include "filters/resample/resampler.hpp"
#include "filters/warp/geometry.hpp"

namespace gpufilters {

/// Undoes a lens's distortion and changes the perspective.
class Warp {
 public:
  using Settings = WarpSettings;

  explicit Warp(Engine& engine) : resampler_(engine) {}

  static Needs needs(const FrameInfo& input, const FrameInfo& output, const Settings& settings);
  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  /// The target has the size that `output_for` gives.
  void run(const Frame& source, const Frame& target, const Settings& settings);

 private:
  Resampler resampler_;
};

}  // namespace gpufilters
