#include "filters/kernel.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

bool uses_feedback(const std::shared_ptr<const KernelText>& text) { return text && text->uses_feedback(); }

/// In pixels. A row has room for whole spans.
int feedback_pitch(const FrameInfo& frame) { return round_up(frame.width, kernel::CPU_SPAN); }

}  // namespace

void UsersFilter::take(const Shader& shader) {
  if (shader.text) shade_.emplace(shader.load(engine_));
  shader_ = shader;
}

Needs UsersFilter::needs(const FrameInfo& input, const FrameInfo& /*output*/,
                         const Settings& settings) const {
  const bool may_feed_back = uses_feedback(shader_.text) || uses_feedback(settings.text);
  return {.treatment = shader_.text ? Treatment::Redrawn : Treatment::Untouched,
          .may_copy = true,
          .fields = FieldUse::Together,
          .keeps_frame = shader_.text && shader_.text->uses_previous(),
          .state_bytes = may_feed_back ? sizeof(std::uint64_t) * feedback_pitch(input) * input.height : 0,
          .keeps_state = uses_feedback(shader_.text)};
}

void UsersFilter::run(const Job& job, const Settings& settings) {
  const Frame& source = job.source;
  const Frame& target = job.target.value();
  const Frame& previous = job.previous ? *job.previous : source;
  kernel::Shading shading{.index = static_cast<int>(job.index % std::numeric_limits<int>::max()),
                          .time = static_cast<float>(job.seconds),
                          .has_feedback = job.state != nullptr ? 1 : 0,
                          .feedback_pitch = feedback_pitch(source.info),
                          .parameter = {}};
  std::ranges::transform(settings.parameters, shading.parameter, [](double value) {
    constexpr double kLargest = std::numeric_limits<float>::max();
    return static_cast<float>(std::clamp(value, -kLargest, kLargest));
  });
  shade_->over_deep_spans(target.info, {.source = source.buffer,
                                        .source_layout = layout_of(source.info),
                                        .to_rgb = to_unit_rgb(source.info.sample_scale()),
                                        .target = target.buffer,
                                        .target_layout = layout_of(target.info),
                                        .from_rgb = from_unit_rgb(target.info.sample_scale()),
                                        .before = previous.buffer,
                                        .before_layout = layout_of(previous.info),
                                        .feedback = job.state,
                                        .next_feedback = job.next_state,
                                        .shading = shading});
}

}  // namespace gpufilters
