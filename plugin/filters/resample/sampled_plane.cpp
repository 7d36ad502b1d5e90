#include "filters/resample/sampled_plane.hpp"

#include "filters/common/layout.hpp"

namespace gpufilters {

Extent SampledPlane::threads_for(const GridFitter& launcher, const kernel::SampleGrid& grid) {
  return {grid.width, divide_up(grid.height, launcher.span())};
}

void SampledPlane::reserve(Workspace& workspace, const kernel::SampleGrid& grid, int sample_bytes) {
  for (int channels = 1; channels * sample_bytes <= 4 && !exists(); channels *= 2) {
    texel_bytes_ = channels * sample_bytes;
    if (texel_bytes_ >= grid.bytes) workspace.take(image_, {grid.width, grid.height, channels, sample_bytes});
  }
}

const Image& SampledPlane::load(Launcher<kernel::FillImage>& fill, const Buffer& source,
                                const kernel::SampleGrid& grid, int sample_type) {
  Image& image = *image_;
  const bool holds_texels = (sample_type == kernel::SAMPLE_8 || sample_type == kernel::SAMPLE_16) &&
                            grid.step == texel_bytes_ && grid.bytes == texel_bytes_;
  if (holds_texels && fill.queue().show_rows(image, source, grid.offset, grid.stride)) return image;
  fill.across(threads_for(fill, grid), kGroup,
              {.source = source,
               .from = grid,
               .image = image.writable(),
               .to = dense_grid(grid.width, grid.height, texel_bytes_, 0, image.stride()),
               .sample_type = sample_type});
  fill.queue().show_written(image);
  return image;
}

}  // namespace gpufilters
