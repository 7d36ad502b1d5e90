#include "filters/common/converter.hpp"

#include "filters/common/layout.hpp"

namespace gpufilters {

void Converter::run(const Frame& source, const Frame& target) {
  if (source.info.format->is_deep()) {
    return convert_deep_->over_deep_spans(
        target.info, {.source = source.buffer,
                      .from = layout_of(source.info),
                      .target = target.buffer,
                      .to = layout_of(target.info),
                      .matrix = deep_matrix(source.info.sample_scale(), target.info.sample_scale())});
  }
  convert_->over_patches(target.info,
                         {.source = source.buffer,
                          .from = layout_of(source.info),
                          .target = target.buffer,
                          .to = layout_of(target.info),
                          .matrix = color_matrix(source.info.color_space(), target.info.color_space())});
}

void Copier::run(const Frame& source, const Frame& target) {
  if (const auto from = pixel_pairs(source.info), to = pixel_pairs(target.info); from && to)
    return run(source.buffer, *from, target.buffer, *to);

  const std::vector<ComponentGrid> sources = grids_of(source.info, 2);
  const std::vector<ComponentGrid> targets = grids_of(target.info, 2);
  for (std::size_t i = 0; i < sources.size(); ++i)
    run(source.buffer, sources[i].grid, target.buffer, targets[i].grid);
}

void Copier::run(const Buffer& source, const kernel::SampleGrid& from, const Buffer& target,
                 const kernel::SampleGrid& to) {
  const auto from_words = as_words(from);
  const auto to_words = as_words(to);
  const bool in_words = from_words && to_words;
  const kernel::SampleGrid& written = in_words ? *to_words : to;
  copy_plane_.across(
      {spans(written.width), written.height}, {32, 8},
      {.source = source, .from = in_words ? *from_words : from, .target = target, .to = written});
}

bool DeepAlphaCopier::is_needed(const FrameInfo& input, const FrameInfo& output) {
  return input.format->is_deep() && input.format->has('A') && output.format->is_deep() &&
         output.format->has('A');
}

void DeepAlphaCopier::build_for(const FrameInfo& input, const FrameInfo& output) {
  if (is_needed(input, output)) copy_deep_alpha_.build();
}

void DeepAlphaCopier::run(const Frame& source, const Frame& target) {
  if (!is_needed(source.info, target.info)) return;
  copy_deep_alpha_->over_deep_spans(
      target.info, {.source = source.buffer,
                    .from = layout_of(source.info),
                    .target = target.buffer,
                    .to = layout_of(target.info),
                    .matrix = deep_matrix(source.info.sample_scale(), target.info.sample_scale())});
}

}  // namespace gpufilters
