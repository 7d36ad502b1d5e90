#pragma once

#include "filters/common/resampler.hpp"
#include "filters/flip.hpp"
#include "filters/rotate/rotation.hpp"

namespace gpufilters {

/// Turns a frame by any angle in its own format, and then converts.
class Rotate {
 public:
  using Settings = RotateSettings;

  explicit Rotate(Engine& engine) : flip_(engine), resampler_(engine) {}

  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  /// The target has the size that Rotation::of gives.
  void run(const Frame& source, const Frame& target, const Settings& settings);

  Converter& converter() { return flip_.converter(); }

 private:
  Flip flip_;
  Resampler resampler_;
};

}  // namespace gpufilters
