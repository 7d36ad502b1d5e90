#include "filters/common/converter.hpp"

#include "filters/common/layout.hpp"

namespace gpufilters {

void Converter::build(const Format& from) {
  if (from.is_deep() ? convert_deep_.build() : convert_.build())
    rehearse(convert_.engine(), *this, {Settings{}}, from.is_deep() ? "GRAY16_LE" : "GRAY8");
}

void Converter::run(const Frame& source, const Frame& target, const kernel::DeepMatrix& matrix) {
  convert_deep_->over_deep_spans(target.info, {.source = source.buffer,
                                               .from = layout_of(source.info),
                                               .target = target.buffer,
                                               .to = layout_of(target.info),
                                               .matrix = matrix});
}

void Converter::run(const Frame& source, const Frame& target, Settings) {
  if (source.info.format->is_deep())
    return run(source, target, deep_matrix(source.info.sample_scale(), target.info.sample_scale()));
  convert_->over_patches(target.info,
                         {.source = source.buffer,
                          .from = layout_of(source.info),
                          .target = target.buffer,
                          .to = layout_of(target.info),
                          .matrix = color_matrix(source.info.color_space(), target.info.color_space())});
}

FrameInfo Converter::staged_info(const FrameInfo& input, const FrameInfo& output) {
  return input.relaid(*input.format, output.width, output.height);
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
