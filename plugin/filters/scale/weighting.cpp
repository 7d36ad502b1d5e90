#include "filters/scale/weighting.hpp"

#include <algorithm>

#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

int black_of(const FrameInfo& source, const std::string& components) {
  return element_of(to_deep_color(0, {source.color_space(), 8}), components, format_named("AYUV"));
}

}  // namespace

kernel::AlphaInPixel alpha_in_pixel(const FrameInfo& source, std::span<const std::string> runs) {
  const Format& format = *source.format;
  if (!format.has('A') || format.is_deep() || runs[0].size() != 4) return {};
  return {static_cast<int>(255U << 8 * runs[0].find('A')), black_of(source, runs[0])};
}

void ScaleWeighting::reserve(Workspace& workspace) {
  translucency_.reserve(workspace);
  weigh_scaled_.build();
}

void ScaleWeighting::run(const Frame& source, const Frame& picture, const kernel::Scaling& scaling,
                         std::span<const std::string> runs, const Buffer& tables) {
  translucency_.look_at(source);
  for (std::size_t run = 0; run < runs.size(); ++run) {
    kernel::Scaling single = scaling;
    const kernel::ScaledPlane& plane = single.plane[0] = scaling.plane[run];
    const std::string& components = runs[run];
    const int columns =
        (kernel::WEIGHTED_CELLS - plane.taps) * plane.width / source.info.samples(components[0]).width;
    const kernel::Weighting how{.alphas = alphas_of(source.info, components[0]),
                                .own_alpha = static_cast<int>(std::min<std::size_t>(components.find('A'), 3)),
                                .columns = std::clamp<int>(columns, 1, kernel::WEIGHTED_COLUMNS)};
    single.alpha.black = black_of(source.info, components);
    const int tiles = divide_up(plane.width, how.columns) * divide_up(plane.height, kernel::SCALE_ROWS);
    weigh_scaled_->filling_device(tiles, kernel::WEIGHTED_CELLS,
                                  {.source = source.buffer,
                                   .target = picture.buffer,
                                   .tables = tables,
                                   .found = translucency_.found(),
                                   .stamp = translucency_.stamp(),
                                   .scaling = single,
                                   .how = how});
  }
}

}  // namespace gpufilters
