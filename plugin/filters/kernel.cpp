#include "filters/kernel.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

bool uses_previous(const std::shared_ptr<const KernelText>& text) { return text && text->uses_previous(); }

FrameInfo history_info(const FrameInfo& input) {
  return input.relaid(*input.format, round_up(input.width, 16), input.height)
      .cropped({0, 0, input.width, input.height});
}

}  // namespace

UsersFilter::UsersFilter(Engine& engine) : engine_(engine), copier_(engine), converter_(engine) {
  engine.device().require_compiler();
}

void UsersFilter::take(const Shader& shader) {
  if (shader.text) shade_.emplace(shader.load(engine_));
  if (!uses_previous(shader.text)) forget();
  shader_ = shader;
}

void UsersFilter::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
                          const Settings& settings) {
  if (!shader_.text || !settings.text) converter_.build_for(input, output);
  if (!uses_previous(shader_.text) && !uses_previous(settings.text)) return;
  for (Scratch<>& frame : history_) {
    if (workspace.take(frame, history_info(input).end(), Workspace::Contents::Zeros)) forget();
  }
}

void UsersFilter::run(const Frame& source, const Frame& target, const Settings& settings, Turn turn) {
  if (!shader_.text)
    return needs_conversion(source.info, target.info) ? converter_.run(source, target)
                                                      : copier_.run(source, target);

  const bool keeps = uses_previous(shader_.text);
  const FrameInfo history = history_info(source.info);
  if (keeps && !std::exchange(remembers_, true)) copier_.run(source, {*history_[0], history});
  kernel::Shading shading{.index = turn.index, .time = static_cast<float>(turn.seconds), .parameter = {}};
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
                                        .before = keeps ? history_[0].get() : nullptr,
                                        .kept = keeps ? history_[1].get() : nullptr,
                                        .history_layout = layout_of(history),
                                        .shading = shading});
  std::swap(history_[0], history_[1]);
}

}  // namespace gpufilters
