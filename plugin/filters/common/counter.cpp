#include "filters/common/counter.hpp"

namespace gpufilters {

Counter::Counter(Engine& engine)
    : count_(engine),
      count_words_(engine),
      latest_(engine.allocate(kTotalsBytes)),
      zeroed_(engine.allocate(kTotalsBytes)) {
  engine.clear(*latest_, kTotalsBytes);
  engine.clear(*zeroed_, kTotalsBytes);
}

void Counter::run(const Buffer& source, const LevelSource& reading, const kernel::Counting& counting) {
  constexpr int kGroupSize = 256;
  const int patches =
      spans(counting.right - counting.left) * divide_up(counting.bottom - counting.top, kernel::GPU_ROWS);
  count_.filling_device(divide_up(patches, kGroupSize), kGroupSize,
                        {.source = source,
                         .frame = reading.layout,
                         .weighing = reading.weighing,
                         .counting = counting,
                         .totals = *zeroed_,
                         .next_totals = *latest_});
  std::swap(latest_, zeroed_);
}

void Counter::run(const Buffer& source, const LevelSource& reading, bool skip_transparent) {
  kernel::FrameLayout stored = reading.layout;
  stored.limited_range = 0;
  if (const auto words = level_words(stored)) {
    const int rows = count_words_.has_cpu_shape() ? kernel::CPU_COUNTED_ROWS : kernel::GPU_COUNTED_ROWS;
    count_words_.across({spans(words->width), divide_up(words->height, rows)}, {16, 32},
                        {.source = source,
                         .from = *words,
                         .is_limited = reading.layout.limited_range,
                         .totals = *zeroed_,
                         .next_totals = *latest_});
    return std::swap(latest_, zeroed_);
  }
  run(source, reading,
      {.left = 0,
       .top = 0,
       .right = reading.layout.width,
       .bottom = reading.layout.height,
       .skip_transparent = skip_transparent ? 1 : 0,
       .channels = 1,
       .chroma_as_stored = 0});
}

}  // namespace gpufilters
