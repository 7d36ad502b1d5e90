#include "filters/common/steps.hpp"

#include <utility>

#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

/// A frame of `size` whose samples mean what those of `source` do. A null format is the source's.
FrameInfo as_format(const FrameInfo& source, const Format* format, const FrameInfo& size) {
  return source.relaid(format != nullptr ? *format : *source.format, size.width, size.height);
}

}  // namespace

Steps::Inner Steps::prepare(const FrameInfo& input, const FrameInfo& output, const Needs& needs) {
  const FrameInfo from = Repacker::unpacked(input);
  const FrameInfo to = Repacker::unpacked(output);
  const Inner inner = needs.format == nullptr
                          ? Inner{from, to}
                          : Inner{as_format(from, needs.format, from), as_format(from, needs.format, to)};
  engine_.family_kernels().set_family(family_of({from.format, inner.input.format, to.format}));
  if (input.format->is_bit_packed() || output.format->is_bit_packed()) repacker_.build();
  converter_.build_for(from, inner.input);
  converter_.build_for(inner.output, to);
  if (needs.may_copy) converter_.build_for(from, to);
  if (needs.may_copy && !copier_) copier_.emplace(engine_);
  workspace_.take_all_or_none(input, [&] { reserve(input, output, inner, needs); });
  return inner;
}

void Steps::reserve(const FrameInfo& input, const FrameInfo& output, const Inner& inner, const Needs& needs) {
  constexpr auto kZeros = Workspace::Contents::Zeros;
  const bool draws_all = needs.treatment >= Treatment::InPlace;
  for (Intake& intake : std::span(intakes_).first(needs.keeps_frame ? 2 : 1)) {
    if (input.format->is_bit_packed())
      workspace_.take(intake.unpacked, Repacker::unpacked_bytes(input), kZeros);
    if (draws_all && inner.input.format != &input.format->unpacked())
      workspace_.take(intake.converted, inner.input.end());
  }
  if (draws_all && needs_conversion(inner.output, Repacker::unpacked(output)))
    workspace_.take(unconverted_, inner.output.end(), kZeros);
  if (output.format->is_bit_packed()) workspace_.take(unpacked_, Repacker::unpacked_bytes(output), kZeros);
  for (Scratch<>& state : states_) {
    if (needs.state_bytes > 0 && workspace_.take(state, needs.state_bytes)) forget();
  }
}

Job Steps::before(const Job& given, const Needs& needs) {
  const bool draws_all = needs.treatment >= Treatment::InPlace;
  const Format* format = draws_all ? needs.format : nullptr;
  std::optional<Frame> target = given.target ? std::optional(unpacked(*given.target)) : std::nullopt;
  const Frame source = take_in(given.source, intakes_[0], format, target ? &target->buffer : nullptr);
  if (target && !draws_all) copy(source, *target);
  if (format != nullptr && needs_conversion(source.info, target->info))
    target.emplace(Frame{*unconverted_, as_format(source.info, format, target->info)});

  std::swap(states_[0], states_[1]);
  const bool had_state = std::exchange(has_state_, needs.keeps_state);
  return {.source = source,
          .target = target,
          .previous = given.previous ? std::optional(take_in(*given.previous, intakes_[1], format, nullptr))
                                     : std::nullopt,
          .state = had_state ? states_[1].get() : nullptr,
          .next_state = states_[0].get(),
          .regions = given.regions,
          .index = given.index,
          .seconds = given.seconds};
}

void Steps::after(const Job& done, const Job& given) {
  if (!given.target) return;
  const Frame target = unpacked(*given.target);
  if (&done.target->buffer != &target.buffer) converter_.run(*done.target, target);
  if (given.target->info.format->is_bit_packed()) repacker_.pack(target, *given.target);
}

Frame Steps::take_in(const Frame& frame, Intake& intake, const Format* format, const Buffer* target) {
  const Frame plain = frame.info.format->is_bit_packed() ? repacker_.unpack(frame, *intake.unpacked) : frame;
  const Frame aligned = &plain.buffer == target ? plain : aligner_.aligned(plain, workspace_, intake.aligned);
  if (format == nullptr || format == aligned.info.format) return aligned;
  const Frame converted{*intake.converted, as_format(aligned.info, format, aligned.info)};
  converter_.run(aligned, converted);
  return converted;
}

Frame Steps::unpacked(const Frame& target) const {
  return target.info.format->is_bit_packed() ? Frame{*unpacked_, Repacker::unpacked(target.info)} : target;
}

void Steps::copy(const Frame& source, const Frame& target) {
  if (needs_conversion(source.info, target.info)) return converter_.run(source, target);
  if (&source.buffer != &target.buffer) copier_.value().run(source, target);
}

}  // namespace gpufilters
