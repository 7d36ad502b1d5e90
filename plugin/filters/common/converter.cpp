#include "filters/common/converter.hpp"

#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

/// The words of two grids as one, if the second's rows go on from the first's, as NV12's mostly do.
std::optional<kernel::SampleGrid> joined(const kernel::SampleGrid& first, const kernel::SampleGrid& second) {
  std::optional<kernel::SampleGrid> words = as_words(first);
  if (!words || !as_words(second) || first.width * first.bytes != second.width * second.bytes ||
      first.stride != second.stride || second.offset != first.offset + first.height * first.stride)
    return std::nullopt;
  words->height += second.height;
  return words;
}

}  // namespace

void Converter::run(const Frame& source, const Frame& target, const Adjustment& adjust) {
  const bool shares_rows = source.info.format->chroma_shift_y != 0 || target.info.format->chroma_shift_y != 0;
  if (!shares_rows || source.info.scan == Scan::Progressive || target.info.scan == Scan::Progressive)
    return run_on_picture(source, target, adjust);
  for (const int parity : {0, 1})
    run_on_picture({source.buffer, source.info.one_field(parity)},
                   {target.buffer, target.info.one_field(parity)}, adjust);
}

void Converter::run_on_picture(const Frame& source, const Frame& target, const Adjustment& adjust) {
  if (source.info.color.light.differs_from(target.info.color.light)) return relighter_.run(source, target);
  if (source.info.format->is_deep()) {
    return convert_deep_->over_deep_spans(
        target.info, {.source = source.buffer,
                      .from = layout_of(source.info),
                      .target = target.buffer,
                      .to = layout_of(target.info),
                      .matrix = deep_matrix(source.info.sample_scale(), target.info.sample_scale(), adjust)});
  }
  convert_->over_patches(
      target.info, {.source = source.buffer,
                    .from = layout_of(source.info),
                    .target = target.buffer,
                    .to = layout_of(target.info),
                    .matrix = color_matrix(source.info.color_space(), target.info.color_space(), adjust)});
}

void Copier::run(const Frame& source, const Frame& target) {
  if (const auto from = pixel_pairs(source.info), to = pixel_pairs(target.info); from && to)
    return run(source.buffer, *from, target.buffer, *to);

  const std::vector<ComponentGrid> sources = grids_of(source.info, 2);
  const std::vector<ComponentGrid> targets = grids_of(target.info, 2);
  if (sources.size() == 2) {
    const auto from = joined(sources[0].grid, sources[1].grid), to = joined(targets[0].grid, targets[1].grid);
    if (from && to) return run(source.buffer, *from, target.buffer, *to);
  }
  for (std::size_t i = 0; i < sources.size(); ++i)
    run(source.buffer, sources[i].grid, target.buffer, targets[i].grid);
}

void Copier::run_by_fields(const Frame& source, const Frame& target) {
  const auto every_other_row = [](kernel::SampleGrid grid, int first, int most) {
    grid.offset += first * grid.stride;
    grid.stride *= 2;
    grid.height = std::min(divide_up(grid.height - first, 2), most);
    return grid;
  };
  const std::vector<ComponentGrid> sources = grids_of(source.info, 2);
  const std::vector<ComponentGrid> targets = grids_of(target.info, 2);
  for (std::size_t i = 0; i < 2 * sources.size(); ++i) {
    const ComponentGrid &from = sources[i / 2], &to = targets[i / 2];
    const auto first_row = [&](const Frame& frame) {
      return static_cast<int>(i + (from.is_chroma() && frame.info.has_crossed_chroma() ? 1 : 0)) % 2;
    };
    const int first = std::min(first_row(source), from.grid.height - 1);
    const int given = divide_up(from.grid.height - first, 2),
              wanted = divide_up(to.grid.height - first_row(target), 2);
    if (wanted > 0)
      run(source.buffer, every_other_row(from.grid, first, wanted), target.buffer,
          every_other_row(to.grid, first_row(target), given));
    if (wanted > given)
      run(source.buffer, every_other_row(from.grid, first + 2 * given - 2, 1), target.buffer,
          every_other_row(to.grid, first_row(target) + 2 * given, 1));
  }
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
  return input.format->is_deep() && input.format->has('A') && output.format->has('A');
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
