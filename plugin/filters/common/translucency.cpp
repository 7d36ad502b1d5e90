#include "filters/common/translucency.hpp"

#include "filters/common/layout.hpp"

namespace gpufilters {

kernel::Alphas alphas_of(const FrameInfo& frame, char component) {
  const Samples alpha = frame.samples('A');
  return {.offset = static_cast<unsigned>(alpha.offset),
          .stride = static_cast<unsigned>(alpha.stride),
          .step = alpha.step,
          .width = alpha.width,
          .height = alpha.height,
          .shift = component == 'U' || component == 'V'
                       ? frame.format->chroma_shift_x + frame.format->chroma_shift_y
                       : 0};
}

void Translucency::reserve(Workspace& workspace) {
  find_translucency_.build();
  workspace.take(found_, sizeof(int), Workspace::Contents::Zeros);
}

void Translucency::look_at(const Frame& frame) {
  ++stamp_;
  const kernel::SampleGrid alphas = grid_of(frame.info, "A").grid;
  const std::optional<kernel::SampleGrid> words = as_words(alphas);
  const kernel::SampleGrid& grid = words ? *words : alphas;
  const int rows = find_translucency_->has_cpu_shape() ? 1 : kernel::TILE_ROWS;
  find_translucency_->across({spans(grid.width), divide_up(grid.height, rows)}, {32, 4},
                             {.source = frame.buffer,
                              .alphas = grid,
                              .full_bits = words ? -1 : frame.info.format->coding.largest(),
                              .found = *found_,
                              .stamp = stamp()});
}

}  // namespace gpufilters
