#include "filters/scale/atlas.hpp"

#include "filters/common/color.hpp"

namespace gpufilters {
namespace {

/// Kernels count bytes in 32 bits.
constexpr std::size_t kMostBytes = 0xffff0000;

FrameInfo in_whole_spans(const FrameInfo& frame) {
  return frame.relaid(*frame.format, round_up(frame.width, kernel::CPU_SPAN), frame.height)
      .cropped({0, 0, frame.width, frame.height});
}

}  // namespace

kernel::DeepMatrix ReadablePicture::matrix_to(const SampleScale& to) const {
  const kernel::DeepMatrix matrix = deep_matrix({info.color_space(), bits}, to);
  return bits == info.format->coding.bits ? matrix : with_fraction(matrix, info.format->coding.bits);
}

Atlas::Single& Atlas::single(std::size_t index) {
  return index < singles_.size() ? singles_[index] : singles_.emplace_back(engine_);
}

void Atlas::expect(const FrameInfo& input, const FrameInfo& output) {
  Single& first = single(0);
  first.scale.build(first.workspace, input, output);
}

void Atlas::start() {
  batch_.start();
  used_ = singles_used_ = 0;
}

FrameInfo Atlas::place(const FrameInfo& picture, std::size_t bytes) {
  FrameInfo placed = picture;
  for (Plane& plane : placed.planes) plane.offset += used_;
  used_ += (bytes + 255) / 256 * 256;
  if (used_ > kMostBytes)
    throw DeviceError("The scaled pictures would take over 4 GiB together. Use fewer or smaller ones.");
  return placed;
}

ReadablePicture Atlas::add(int source, const ScaleTask& task) {
  const bool keeps_light = !task.input.color.light.differs_from(task.output.color.light);
  const FrameInfo output = in_whole_spans(task.output);
  if (const ScalePlan* plan = keeps_light ? batch_.plan_for(task) : nullptr) {
    const FrameInfo picture =
        place(plan->converts() ? plan->staged_as(output) : output, plan->scaled_bytes());
    batch_.add(*plan, source, task.input, picture, false);
    return {picture, task.input.format->coding.bits};
  }
  Single& own = single(singles_used_++);
  own.source = source;
  own.input = task.input;
  own.picture = place(output, output.planes[output.format->planes() - 1].stride + output.end());
  const FrameInfo input = task.input.relaid(*task.input.format, task.input.width, task.input.height);
  own.workspace.take_all_or_none(input, [&] {
    own.scale.reserve_for(own.workspace, {input, output, task.fitting, task.method, task.antialias});
  });
  return {own.picture};
}

bool Atlas::add_to_frame(int source, const ScaleTask& task) {
  const bool is_plain = !needs_conversion(task.input, task.output) && !task.input.format->has('A');
  const ScalePlan* plan = is_plain ? batch_.plan_for(task) : nullptr;
  if (plan != nullptr) batch_.add(*plan, source, task.input, task.output, true);
  return plan != nullptr;
}

void Atlas::finish() {
  // New memory makes the device's work wait, so a picture that grows with each frame gets room to spare.
  const std::size_t room = used_ < room_ ? room_ : std::min(std::max(used_ + 256, room_ * 3 / 2), kMostBytes);
  workspace_.take(memory_, room, Workspace::Contents::Zeros);
  room_ = room;
  batch_.finish(workspace_);
}

void Atlas::bind(std::span<const Buffer* const> buffers) {
  batch_.bind(workspace_, buffers);
  for (std::size_t i = 0; i < singles_used_; ++i) singles_[i].buffer = buffers[singles_[i].source];
}

void Atlas::run(const Buffer& frame) {
  batch_.run(*memory_, frame);
  for (std::size_t i = 0; i < singles_used_; ++i)
    singles_[i].scale.run({*singles_[i].buffer, singles_[i].input}, {*memory_, singles_[i].picture}, {});
}

}  // namespace gpufilters
