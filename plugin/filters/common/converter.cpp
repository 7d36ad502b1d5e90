#include "filters/common/converter.hpp"

#include "filters/common/layout.hpp"

namespace gpufilters {

void Converter::configure(const FrameInfo& input, const FrameInfo& output) {
  staging_.reset();
  if (!needs_conversion(input, output)) return;
  if (!convert_) convert_.emplace(engine_);
  staged_ = FrameInfo::packed(*input.format, output.width, output.height);
  staged_.color = input.color;
  staging_ = engine_.allocate(staged_.end());
}

void Converter::run(const Frame& source, const Frame& target) {
  convert_->over_patches(target.info,
                         {.source = source.buffer,
                          .from = layout_of(source.info),
                          .target = target.buffer,
                          .to = layout_of(target.info),
                          .matrix = color_matrix(source.info.color_space(), target.info.color_space())});
}

}  // namespace gpufilters
