#include "filters/warp.hpp"

namespace gpufilters {

void Warp::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
                   const Settings& settings) {
  resampler_.build_for(*input.format);
  converter_.build_for(input, output);
  if (settings.is_bare()) return;
  converter_.reserve_staging(workspace, input, output);
  resampler_.reserve(workspace, input, output, {settings.source_map(input.geometry()), settings});
}

void Warp::run(const Frame& source, const Frame& target, const Settings& settings) {
  if (settings.is_bare())
    return needs_conversion(source.info, target.info) ? converter_.run(source, target)
                                                      : copier_.run(source, target);
  converter_.after(source.info, target, [&](const Frame& warped) {
    resampler_.run(source, warped, {settings.source_map(source.info.geometry()), settings});
  });
}

}  // namespace gpufilters
