#include "filters/binarize.hpp"

namespace gpufilters {

Binarize::Binarize(Engine& engine)
    : engine_(engine),
      binarize_(engine),
      binarize_words_(engine),
      pick_threshold_(engine),
      sum_down_(engine),
      sum_across_(engine),
      counter_(engine),
      picked_(engine.allocate(sizeof(int))) {
  rehearse(engine, *this, {{.method = ThresholdMethod::Otsu}, {.method = ThresholdMethod::Adaptive}});
}

void Binarize::configure(const FrameInfo& input, const FrameInfo& /*output*/) {
  sums_pitch_ = round_up(input.width, 16);
  const std::size_t count = std::size_t{1} * sums_pitch_ * round_up(input.height, kernel::GPU_ROWS);
  strip_sums_ = block_sums_ = nullptr;
  strip_sums_ = engine_.allocate(count * sizeof(std::uint16_t));
  block_sums_ = engine_.allocate(count * sizeof(std::int32_t));
}

void Binarize::run(const Frame& source, const Frame& target, const Settings& settings) {
  const LevelSource levels = levels_of(source.info, settings.weights);
  const int block = settings.block_size | 1;
  const auto [black, white] = target.info.color.full_range ? std::pair(0, 255) : std::pair(16, 235);
  latest_ = {.source = kernel::THRESHOLD_GIVEN,
             .threshold = settings.threshold,
             .block_area = block * block,
             .offset = settings.offset,
             .sums_pitch = sums_pitch_,
             .above = settings.invert ? black : white,
             .below = settings.invert ? white : black};
  if (settings.method == ThresholdMethod::Adaptive) {
    sum_blocks(source, levels, block / 2);
    latest_.source = kernel::THRESHOLD_ADAPTIVE;
  } else if (settings.method != ThresholdMethod::Fixed) {
    pick_threshold(source, levels, settings);
    latest_.source = kernel::THRESHOLD_PICKED;
  }
  compare(source, levels, target);
}

int Binarize::current_threshold() {
  return latest_.source == kernel::THRESHOLD_PICKED ? read_back<int>(engine_, *picked_) : latest_.threshold;
}

void Binarize::compare(const Frame& source, const LevelSource& levels, const Frame& target) {
  const kernel::FrameLayout written = layout_of(target.info);
  const bool is_adaptive = latest_.source == kernel::THRESHOLD_ADAPTIVE;
  if (const auto from = level_words(levels.layout), to = level_words(written); from && to && !is_adaptive) {
    return binarize_words_.across({spans(to->width), to->height}, {32, 8},
                                  {.source = source.buffer,
                                   .from = *from,
                                   .target = target.buffer,
                                   .to = *to,
                                   .how = latest_,
                                   .picked = *picked_});
  }
  binarize_.over_patches(target.info, {.source = source.buffer,
                                       .from = levels.layout,
                                       .weighing = levels.weighing,
                                       .target = target.buffer,
                                       .to = written,
                                       .how = latest_,
                                       .picked = *picked_,
                                       .block_sums = *block_sums_});
}

void Binarize::pick_threshold(const Frame& source, const LevelSource& levels, const Settings& settings) {
  counter_.run(source.buffer, levels,
               {.left = 0,
                .top = 0,
                .right = source.info.width,
                .bottom = source.info.height,
                .skip_transparent = settings.skip_transparent ? 1 : 0,
                .channels = 1,
                .chroma_as_stored = 0});
  const int use_triangle = settings.method == ThresholdMethod::Triangle ? 1 : 0;
  pick_threshold_.in_groups(
      {1, 1}, kernel::BINS,
      {.totals = counter_.totals(), .use_triangle = use_triangle, .threshold = *picked_});
}

void Binarize::sum_blocks(const Frame& source, const LevelSource& levels, int radius) {
  const int width = source.info.width;
  const int height = source.info.height;
  sum_down_.across({spans(width), divide_up(height, kernel::SUM_ROWS)}, {64, 1},
                   {.source = source.buffer,
                    .from = levels.layout,
                    .weighing = levels.weighing,
                    .sums = *strip_sums_,
                    .pitch = sums_pitch_});
  sum_across_.in_groups({divide_up(width, kernel::SUM_COLUMNS), height}, 128,
                        {.strips = *strip_sums_,
                         .blocks = *block_sums_,
                         .pitch = sums_pitch_,
                         .width = width,
                         .height = height,
                         .radius = radius});
}

}  // namespace gpufilters
