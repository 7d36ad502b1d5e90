#include "filters/common/converter.hpp"

#include "filters/common/layout.hpp"

namespace gpufilters {

bool needs_conversion(const FrameInfo& from, const FrameInfo& to) {
  return from.format != to.format || ColorSpace::of(from) != ColorSpace::of(to);
}

void Converter::configure(const FrameInfo& input, const FrameInfo& output) {
  staging_.reset();
  if (!needs_conversion(input, output)) return;
  if (!convert_) convert_.emplace(engine_, "convert", "convert");
  staged_ = FrameInfo::packed(*input.format, output.width, output.height);
  staged_.color = input.color;
  staging_ = engine_.allocate(staged_.end());
}

void Converter::run(const Frame& source, const Frame& target) {
  convert_->over_patches(target.info,
                         {source.buffer, layout_of(source.info), target.buffer, layout_of(target.info),
                          color_matrix(ColorSpace::of(source.info), ColorSpace::of(target.info))});
}

}  // namespace gpufilters
