#include "filters/binarize.hpp"

namespace gpufilters {
namespace {

int sums_pitch(const FrameInfo& frame) { return round_up(frame.width, 16); }

bool has_deep_alpha(const FrameInfo& frame) { return frame.format->is_deep() && frame.format->has('A'); }

}  // namespace

Binarize::Binarize(Engine& engine)
    : binarize_(engine),
      binarize_words_(engine),
      pick_threshold_(engine),
      sum_down_(engine),
      sum_across_(engine),
      copy_deep_alpha_(engine),
      counter_(engine) {
  rehearse(engine, *this, {{.method = ThresholdMethod::Otsu}, {.method = ThresholdMethod::Adaptive}});
  rehearse(engine, *this, {{.method = ThresholdMethod::Otsu}}, "RGB");
}

void Binarize::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
                       const Settings& settings) {
  if (has_deep_alpha(input) && has_deep_alpha(output)) copy_deep_alpha_.build();
  if (settings.picks_threshold()) {
    workspace.take(picked_, sizeof(int));
    readback_.reserve(workspace);
  } else if (settings.method == ThresholdMethod::Adaptive) {
    const std::size_t count = std::size_t{1} * sums_pitch(input) * round_up(input.height, kernel::GPU_ROWS);
    workspace.take(strip_sums_, count * sizeof(std::uint16_t));
    workspace.take(block_sums_, count * sizeof(std::int32_t));
  }
}

void Binarize::run(const Frame& source, const Frame& target, const Settings& settings) {
  const LevelSource levels = levels_of(source.info, settings.weights);
  const int block = settings.block_size | 1;
  const auto [black, white] = target.info.color.full_range ? std::pair(0, 255) : std::pair(16, 235);
  kernel::Comparison how{.source = kernel::THRESHOLD_GIVEN,
                         .threshold = settings.threshold,
                         .block_area = block * block,
                         .offset = settings.offset,
                         .sums_pitch = sums_pitch(source.info),
                         .above = settings.invert ? black : white,
                         .below = settings.invert ? white : black};
  if (settings.method == ThresholdMethod::Adaptive) {
    sum_blocks(source, levels, block / 2);
    how.source = kernel::THRESHOLD_ADAPTIVE;
  } else if (settings.picks_threshold()) {
    pick_threshold(source, levels, settings);
    how.source = kernel::THRESHOLD_PICKED;
  }
  compare(source, levels, target, how);
  if (!has_deep_alpha(source.info) || !has_deep_alpha(target.info)) return;
  copy_deep_alpha_->over_deep_spans(
      target.info, {.source = source.buffer,
                    .from = layout_of(source.info),
                    .target = target.buffer,
                    .to = layout_of(target.info),
                    .matrix = deep_matrix(source.info.sample_scale(), target.info.sample_scale())});
}

void Binarize::compare(const Frame& source, const LevelSource& levels, const Frame& target,
                       const kernel::Comparison& how) {
  const kernel::FrameLayout written = layout_of(target.info);
  const bool is_adaptive = how.source == kernel::THRESHOLD_ADAPTIVE;
  if (const auto from = level_words(levels.layout), to = level_words(written); from && to && !is_adaptive) {
    return binarize_words_.across({spans(to->width), to->height}, {32, 8},
                                  {.source = source.buffer,
                                   .from = *from,
                                   .target = target.buffer,
                                   .to = *to,
                                   .how = how,
                                   .picked = picked_.get()});
  }
  binarize_.over_patches(target.info, {.source = source.buffer,
                                       .from = levels.layout,
                                       .weighing = levels.weighing,
                                       .target = target.buffer,
                                       .to = written,
                                       .how = how,
                                       .picked = picked_.get(),
                                       .block_sums = block_sums_.get()});
}

void Binarize::pick_threshold(const Frame& source, const LevelSource& levels, const Settings& settings) {
  counter_.run(source.buffer, levels, settings.skip_transparent);
  pick_threshold_.in_groups({1, 1}, kernel::BINS,
                            {.totals = counter_.totals(),
                             .use_triangle = settings.method == ThresholdMethod::Triangle,
                             .threshold = *picked_});
}

void Binarize::sum_blocks(const Frame& source, const LevelSource& levels, int radius) {
  const int width = source.info.width;
  const int height = source.info.height;
  sum_down_.across({spans(width), divide_up(height, kernel::SUM_ROWS)}, {64, 1},
                   {.source = source.buffer,
                    .from = levels.layout,
                    .weighing = levels.weighing,
                    .sums = *strip_sums_,
                    .pitch = sums_pitch(source.info)});
  sum_across_.in_groups({divide_up(width, kernel::SUM_COLUMNS), height}, 128,
                        {.strips = *strip_sums_,
                         .blocks = *block_sums_,
                         .pitch = sums_pitch(source.info),
                         .width = width,
                         .height = height,
                         .radius = radius});
}

}  // namespace gpufilters
