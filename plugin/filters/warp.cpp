#include "filters/warp.hpp"

namespace gpufilters {

Needs Warp::needs(const FrameInfo& input, const FrameInfo& /*output*/, const Settings& settings) {
  return {.treatment = settings.is_bare() ? Treatment::Untouched : Treatment::Redrawn,
          .may_copy = true,
          .format = input.format};
}

void Warp::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
                   const Settings& settings) {
  resampler_.reserve_for(workspace, *input.format);
  if (!settings.is_bare())
    resampler_.reserve(workspace, input, output, {settings.source_map(input.geometry()), settings});
}

void Warp::run(const Frame& source, const Frame& target, const Settings& settings) {
  resampler_.run(source, target, {settings.source_map(source.info.geometry()), settings});
}

}  // namespace gpufilters
