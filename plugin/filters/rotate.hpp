#pragma once

#include "filters/flip.hpp"
#include "filters/resample/resampler.hpp"
#include "filters/rotate/rotation.hpp"

namespace gpufilters {

/// Turns a frame by any angle.
class Rotate {
 public:
  using Settings = RotateSettings;

  explicit Rotate(Engine& engine) : flip_(engine), resampler_(engine) {}

  static Needs needs(const FrameInfo& input, const FrameInfo& output, const Settings& settings);
  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  /// The target has the size that Rotation::of gives.
  void run(const Frame& source, const Frame& target, const Settings& settings);

 private:
  Flip flip_;
  Resampler resampler_;
};

}  // namespace gpufilters
