#include "filters/common/converter.hpp"

#include "filters/common/layout.hpp"

namespace gpufilters {

void Converter::build() {
  if (convert_) return;
  convert_.emplace(engine_);
  rehearse(engine_, *this, {Settings{}});
}

void Converter::run(const Frame& source, const Frame& target, Settings) {
  convert_->over_patches(target.info,
                         {.source = source.buffer,
                          .from = layout_of(source.info),
                          .target = target.buffer,
                          .to = layout_of(target.info),
                          .matrix = color_matrix(source.info.color_space(), target.info.color_space())});
}

FrameInfo Converter::staged_info(const FrameInfo& input, const FrameInfo& output) {
  FrameInfo staged = FrameInfo::packed(*input.format, output.width, output.height);
  staged.color = input.color;
  return staged;
}

void Converter::reserve_staging(Workspace& workspace, const FrameInfo& input, const FrameInfo& output) {
  if (needs_conversion(input, output)) workspace.take(staging_, staged_info(input, output).end());
}

Copier::Copier(Engine& engine) : copy_plane_(engine) { rehearse(engine, *this, {Settings{}}); }

void Copier::run(const Frame& source, const Frame& target, Settings) {
  const auto copy = [&](const kernel::SampleGrid& from, const kernel::SampleGrid& to) {
    copy_plane_.across({spans(to.width), to.height}, {32, 8},
                       {.source = source.buffer, .from = from, .target = target.buffer, .to = to});
  };
  if (const auto from = pixel_pairs(source.info), to = pixel_pairs(target.info); from && to)
    return copy(*from, *to);

  const std::vector<ComponentGrid> sources = grids_of(source.info, 2);
  const std::vector<ComponentGrid> targets = grids_of(target.info, 2);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (const auto from = as_words(sources[i].grid), to = as_words(targets[i].grid); from && to) {
      copy(*from, *to);
    } else {
      copy(sources[i].grid, targets[i].grid);
    }
  }
}

}  // namespace gpufilters
