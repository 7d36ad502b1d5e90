#include "filters/rotate.hpp"

namespace gpufilters {
namespace {

ResamplerSettings resampling_for(const Rotation& rotation, const RotateSettings& settings) {
  SamplingSettings sampling = SamplingSettings::of(settings);
  // These canvases show only the picture, so the fill must not reach it through the outer taps.
  const bool only_picture = settings.canvas == Canvas::Zoom || settings.canvas == Canvas::Crop;
  if (only_picture && sampling.border == Border::Fill) sampling.border = Border::Clamp;
  return {rotation.target_to_source, sampling};
}

}  // namespace

Needs Rotate::needs(const FrameInfo& input, const FrameInfo& output, const Settings& settings) {
  if (const auto flip = Rotation::of(input.geometry(), settings).flip)
    return Flip::needs(input, output, {*flip});
  return {.may_copy = true, .format = input.format};
}

void Rotate::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
                     const Settings& settings) {
  resampler_.reserve_for(workspace, *input.format);
  const Rotation rotation = Rotation::of(input.geometry(), settings);
  if (!rotation.flip) resampler_.reserve(workspace, input, output, resampling_for(rotation, settings));
}

void Rotate::run(const Frame& source, const Frame& target, const Settings& settings) {
  const Rotation rotation = Rotation::of(source.info.geometry(), settings);
  if (rotation.flip) return flip_.run(source, target, {*rotation.flip});
  resampler_.run(source, target, resampling_for(rotation, settings));
}

}  // namespace gpufilters
