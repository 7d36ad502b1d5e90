#pragma once

#include "filters/common/converter.hpp"
#include "filters/common/resampler.hpp"
#include "filters/warp/geometry.hpp"

namespace gpufilters {

/// Undoes a lens's distortion and changes the perspective, in the frame's own format, and then converts.
class Warp {
 public:
  using Settings = WarpSettings;

  explicit Warp(Engine& engine) : resampler_(engine), copier_(engine), converter_(engine) {}

  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  /// The target has the size that `output_for` gives.
  void run(const Frame& source, const Frame& target, const Settings& settings);

  Converter& converter() { return converter_; }

 private:
  Resampler resampler_;
  Copier copier_;
  Converter converter_;
};

}  // namespace gpufilters
