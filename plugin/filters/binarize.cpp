#include "filters/binarize.hpp"

namespace gpufilters {
namespace {

int sums_pitch(const FrameInfo& frame) { return round_up(frame.width, 16); }

bool is_plain_yuv(const LevelSource& levels) {
  const kernel::FrameLayout& from = levels.layout;
  return has_whole_spans(from) && from.chroma_shift_x == 1 && from.alpha_kind == kernel::ALPHA_NONE &&
         levels.weighing.from_first == 0;
}

}  // namespace

Binarize::Binarize(Engine& engine)
    : binarize_(engine),
      binarize_words_(engine),
      pick_threshold_(engine),
      sum_down_(engine),
      binarize_by_blocks_(engine),
      deep_alpha_(engine),
      counter_(engine) {
  if (!binarize_.has_cpu_shape()) binarize_yuv_.emplace(engine);
}

Needs Binarize::needs(const FrameInfo& /*input*/, const FrameInfo& /*output*/, const Settings& settings) {
  return {.fields = settings.picks_threshold() ? FieldUse::Together : FieldUse::Apart};
}

void Binarize::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
                       const Settings& settings) {
  deep_alpha_.build_for(input, output);
  if (settings.picks_threshold()) {
    workspace.take(picked_, sizeof(int));
    readback_.reserve(workspace);
  } else if (settings.method == ThresholdMethod::Adaptive) {
    const std::size_t count = std::size_t{1} * sums_pitch(input) * round_up(input.height, kernel::GPU_ROWS);
    workspace.take(strip_sums_, count * sizeof(std::uint16_t));
  }
}

void Binarize::run(const Frame& source, const Frame& target, const Settings& settings) {
  const LevelSource levels = levels_of(source.info, settings.weights);
  const auto [black, white] = target.info.color.full_range ? std::pair(0, 255) : std::pair(16, 235);
  const kernel::Comparison how{.is_picked = settings.picks_threshold() ? 1 : 0,
                               .threshold = settings.threshold,
                               .above = settings.invert ? black : white,
                               .below = settings.invert ? white : black};
  if (settings.picks_threshold()) pick_threshold(source, levels, settings);
  if (settings.method == ThresholdMethod::Adaptive) {
    compare_with_blocks(source, levels, target, how, settings);
  } else {
    compare(source, levels, target, how);
  }
  if (target.info.format->is_deep()) deep_alpha_.run(source, target);
}

void Binarize::compare(const Frame& source, const LevelSource& levels, const Frame& target,
                       const kernel::Comparison& how) {
  const kernel::FrameLayout written = layout_of(target.info);
  if (const auto from = level_words(levels.layout), to = level_words(written); from && to) {
    return binarize_words_.across({spans(to->width), to->height}, {32, 8},
                                  {.source = source.buffer,
                                   .from = *from,
                                   .target = target.buffer,
                                   .to = *to,
                                   .how = how,
                                   .picked = picked_.get()});
  }
  const auto launch = [&](auto& launcher) {
    launcher.over_patches(target.info, {.source = source.buffer,
                                        .from = levels.layout,
                                        .weighing = levels.weighing,
                                        .target = target.buffer,
                                        .to = written,
                                        .how = how,
                                        .picked = picked_.get()});
  };
  if (binarize_yuv_ && is_plain_yuv(levels) && has_whole_spans(written)) return launch(*binarize_yuv_);
  launch(binarize_);
}

void Binarize::pick_threshold(const Frame& source, const LevelSource& levels, const Settings& settings) {
  counter_.run(source.buffer, levels, settings.skip_transparent);
  pick_threshold_.in_groups({1, 1}, kernel::BINS,
                            {.totals = counter_.totals(),
                             .use_triangle = settings.method == ThresholdMethod::Triangle,
                             .threshold = *picked_});
}

void Binarize::compare_with_blocks(const Frame& source, const LevelSource& levels, const Frame& target,
                                   const kernel::Comparison& how, const Settings& settings) {
  const int width = source.info.width;
  const int height = source.info.height;
  sum_down_.across({spans(width), divide_up(height, kernel::SUM_ROWS)}, {64, 1},
                   {.source = source.buffer,
                    .from = levels.layout,
                    .weighing = levels.weighing,
                    .sums = *strip_sums_,
                    .pitch = sums_pitch(source.info)});
  const int radius = settings.block_size / 2;
  const int tiles = divide_up(width, kernel::SUM_COLUMNS - 2 * round_up(radius + 1, 16));
  const kernel::Blocks blocks{.radius = radius,
                              .offset = settings.offset,
                              .pitch = sums_pitch(source.info),
                              .tile_width = round_up(divide_up(width, tiles), 16)};
  const int rows = binarize_by_blocks_.has_cpu_shape() ? kernel::CPU_ROWS : kernel::GPU_ROWS;
  binarize_by_blocks_.in_groups({divide_up(width, blocks.tile_width), divide_up(height, rows)},
                                spans(kernel::SUM_COLUMNS),
                                {.source = source.buffer,
                                 .from = levels.layout,
                                 .weighing = levels.weighing,
                                 .strips = *strip_sums_,
                                 .blocks = blocks,
                                 .target = target.buffer,
                                 .to = layout_of(target.info),
                                 .how = how});
}

}  // namespace gpufilters
