#include "filters/scale/weighting.hpp"

#include <algorithm>

#include "filters/common/layout.hpp"

namespace gpufilters {

void ScaleWeighting::build() {
  translucency_.build();
  weigh_scaled_.build();
}

kernel::Weighting ScaleWeighting::of(const FrameInfo& source, const kernel::ScaledPlane& plane,
                                     std::span<const std::string> runs, std::size_t run) {
  const Format& format = *source.format;
  const std::string& components = runs[run];
  const int columns =
      (kernel::WEIGHTED_CELLS - plane.taps) * plane.width / source.samples(components[0]).width;
  // A scaling reads whole pixels, so where those are words it meets every alpha itself.
  const bool is_watched = runs.size() == 1 && layout_of(source).access == kernel::ACCESS_QUADS;
  return {.alphas = alphas_of(source, components[0]),
          .own_alpha = static_cast<int>(std::min<std::size_t>(components.find('A'), 3)),
          .columns = std::clamp<int>(columns, 1, kernel::WEIGHTED_COLUMNS),
          .black = element_of(to_deep_color(0, {source.color_space(), 8}), components, format_named("AYUV")),
          .watched_bits = is_watched ? static_cast<int>(255U << 8 * format.order.find('A')) : 0};
}

void ScaleWeighting::begin(const Frame& source, bool is_watched) {
  is_watched ? translucency_.expect_report() : translucency_.look_at(source);
}

void ScaleWeighting::finish(const Frame& source, const Frame& picture, const kernel::Scaling& scaling,
                            std::span<const std::string> runs, const Buffer& tables) {
  for (std::size_t run = 0; run < runs.size(); ++run) {
    kernel::Scaling single = scaling;
    const kernel::ScaledPlane& plane = single.plane[0] = scaling.plane[run];
    const kernel::Weighting how = of(source.info, plane, runs, run);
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
