#include "filters/gray.hpp"

#include "filters/common/layout.hpp"

namespace gpufilters {

Gray::Gray(Engine& engine) : gray_(engine), gray_deep_(engine) {}

void Gray::reserve(Workspace& /*workspace*/, const FrameInfo& input, const FrameInfo& /*output*/,
                   const Settings& /*settings*/) {
  if (input.format->is_deep()) gray_deep_.build();
}

void Gray::run_deep(const Frame& source, const Frame& target, Weights weights) {
  const SampleScale stored = source.info.sample_scale();
  const SampleScale levels{{ColorModel::Gray}, stored.bits};
  const kernel::Weighing weighed = weighing(stored.space, weights);
  gray_deep_->over_deep_spans(
      target.info, {.source = source.buffer,
                    .from = layout_of(source.info),
                    .to_levels = deep_matrix(
                        stored, weighed.from_first != 0 ? levels : SampleScale{kFullRangeRgb, stored.bits}),
                    .weighing = weighed,
                    .from_gray = deep_matrix(levels, target.info.sample_scale()),
                    .target = target.buffer,
                    .to = layout_of(target.info)});
}

void Gray::run(const Frame& source, const Frame& target, const Settings& settings) {
  if (source.info.format->is_deep()) return run_deep(source, target, settings.weights);
  const LevelSource levels = levels_of(source.info, settings.weights);
  gray_.over_patches(target.info, {.source = source.buffer,
                                   .from = levels.layout,
                                   .weighing = levels.weighing,
                                   .target = target.buffer,
                                   .to = layout_of(target.info)});
}

}  // namespace gpufilters
