#include "filters/scale/plain_source.hpp"

#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

constexpr Needs kOnlySteps{.treatment = Treatment::Untouched, .may_copy = true};

}  // namespace

const FrameInfo& PlainSource::expect(const FrameInfo& input, Aim aim) {
  if (input == input_) return plain_;
  const Format& format = input.format->unpacked();
  FrameInfo plain = input.as_progressive().relaid(format, input.width, input.height);
  const bool has_alpha_apart = format.has('A') && (format.is_deep() || format.planes() > 1);
  if (aim == Aim::Cropping && (has_alpha_apart || input.color.light.differs_from({}))) {
    plain = FrameInfo::packed(format_named("RGBx"), input.width, input.height);
    plain.pixel_aspect = input.pixel_aspect;
  }
  input_ = {};
  steps_.prepare(input, plain, kOnlySteps);
  input_ = input;
  return plain_ = plain;
}

Frame PlainSource::take(const Frame& frame) {
  due_.reset();
  if (!needs_conversion(frame.info, plain_) && frame.info.scan == Scan::Progressive &&
      is_in_words(frame.info))
    return frame;
  workspace_.take_all_or_none(
      plain_, [&] { workspace_.take(copy_, in_whole_words(plain_.end()), Workspace::Contents::Zeros); });
  due_.emplace(frame);
  return {*copy_, plain_};
}

void PlainSource::run() {
  if (due_) steps_.run({*due_, Frame{*copy_, plain_}}, kOnlySteps, nullptr);
  due_.reset();
}

}  // namespace gpufilters
