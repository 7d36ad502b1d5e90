#include "filters/common/steps.hpp"

#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

constexpr auto kZeros = Workspace::Contents::Zeros;

/// A frame in working memory, with the format and colours of `kind` and all else of `frame`.
FrameInfo converted(const FrameInfo& frame, const FrameInfo& kind) {
  FrameInfo info = frame.relaid(*kind.format, frame.width, frame.height);
  info.color = kind.color;
  return info;
}

bool is_plain(const Format& format) { return &format.unpacked() == &format; }

std::optional<Frame> field_of(const std::optional<Frame>& frame, int parity) {
  return frame ? std::optional(Frame{frame->buffer, frame->info.one_field(parity)}) : std::nullopt;
}

}  // namespace

Steps::Inner Steps::inner_of(const FrameInfo& input, const FrameInfo& output, const Needs& needs) {
  FrameInfo from = Repacker::unpacked(input);
  FrameInfo to = Repacker::unpacked(output);
  const auto reformat = [](FrameInfo& frame, const Format& as) {
    if (&as != frame.format) frame = frame.relaid(as, frame.width, frame.height);
  };
  if (to.scan == Scan::Progressive && needs.fields != FieldUse::AsStored) from = from.as_progressive();
  if (!needs.converts_light && from.color.light.differs_from(to.color.light)) {
    // The filter sees SDR, if either side is that.
    if (to.color.light.is_hdr() || from.format->is_bayer()) {
      to.color.light = from.color.light;
    } else {
      from.color.light = to.color.light;
      from.color.matrix = to.format->is_yuv() ? to.color.matrix : YuvMatrix::Bt709;
    }
  }
  if (needs.format != nullptr) {
    reformat(from, *needs.format);
    reformat(to, *needs.format);
    to.color = from.color;
  }
  if (to.scan != Scan::Progressive && needs.fields == FieldUse::Together) {
    reformat(from, from.format->with_all_chroma_rows());
    reformat(to, to.format->with_all_chroma_rows());
  }
  return {from, to};
}

Steps::Inner Steps::prepare(const FrameInfo& input, const FrameInfo& output, const Needs& needs) {
  inner_ = inner_of(input, output, needs);
  merges_fields_ = input.scan != inner_.input.scan;
  workspace_.take_all_or_none(input, [&] {
    build(input, output, needs);
    reserve(input, output, needs);
  });
  return inner_;
}

/// For all settings, since no change may wait for a compiler.
void Steps::build(const FrameInfo& input, const FrameInfo& output, const Needs& needs) {
  const FrameInfo from = Repacker::unpacked(input);
  const FrameInfo to = Repacker::unpacked(output);
  engine_.family_kernels().set_family(family_of({from.format, inner_.input.format, to.format}));
  if (input.format->is_bit_packed() || output.format->is_bit_packed()) repacker_.build();
  converter_.reserve(workspace_, from, inner_.input);
  converter_.reserve(workspace_, inner_.output, to);
  if (needs.may_copy) converter_.reserve(workspace_, from, to);
  if (needs.may_copy) converter_.reserve(workspace_, inner_.input, inner_.output);
  const bool is_interlaced = input.scan != Scan::Progressive;
  if ((needs.may_copy || is_interlaced || input.format->chroma_shift_x > 1) && !copier_)
    copier_.emplace(engine_);
  if (!is_interlaced) return;
  for (const Format* format : {from.format, to.format}) converter_.build(*format);
  if (!field_filler_) field_filler_.emplace(engine_);
}

void Steps::reserve(const FrameInfo& input, const FrameInfo& output, const Needs& needs) {
  const FrameInfo from = Repacker::unpacked(input);
  const FrameInfo to = Repacker::unpacked(output);
  const bool is_run = needs.treatment != Treatment::Untouched;
  for (Intake& intake : std::span(intakes_).first(needs.reads_next ? 3 : needs.keeps_frame ? 2 : 1)) {
    if (!is_plain(*input.format)) workspace_.take(intake.unpacked, Repacker::unpacked_bytes(input), kZeros);
    if (merges_fields_) workspace_.take(intake.merged, converted(from, from).end(), kZeros);
    if (is_run && needs_conversion(from, inner_.input))
      workspace_.take(intake.converted, converted(from, inner_.input).end(), kZeros);
  }
  if (is_run && needs_conversion(inner_.output, to))
    workspace_.take(unconverted_, converted(to, inner_.output).end(), kZeros);
  if (!is_plain(*output.format)) workspace_.take(unpacked_, Repacker::unpacked_bytes(output), kZeros);
  if (output.wants_extra_row()) workspace_.take(unpacked_, converted(to, to).end(), kZeros);
  for (Scratch<>& state : states_) {
    if (needs.state_bytes > 0 && workspace_.take(state, needs.state_bytes)) forget();
  }
}

void Steps::run(const Job& given, const Needs& needs, const std::function<void(const Job&)>& filter) {
  const bool is_run = needs.treatment != Treatment::Untouched;
  const std::optional<Frame> plain =
      given.target ? std::optional(plain_frame(*given.target, unpacked_)) : std::nullopt;
  const Frame source = take_in(given.source, intakes_[0], is_run, plain ? &plain->buffer : nullptr);
  const auto beside = [&](const std::optional<Frame>& frame, Intake& intake) {
    return frame && is_run ? std::optional(take_in(*frame, intake, true, nullptr)) : std::nullopt;
  };
  const bool converts_after = plain && is_run && needs_conversion(inner_.output, plain->info);
  const std::optional<Frame> target =
      converts_after ? Frame{*unconverted_, converted(plain->info, inner_.output)} : plain;
  if (target && needs.treatment < Treatment::InPlace) copy(source, *target);

  std::swap(states_[0], states_[1]);
  const bool had_state = std::exchange(has_state_, needs.keeps_state);
  const Job job{.source = source,
                .target = target,
                .previous = beside(given.previous, intakes_[1]),
                .next = beside(given.next, intakes_[2]),
                .field = given.field,
                .is_second_field = given.is_second_field,
                .state = had_state ? states_[1].get() : nullptr,
                .next_state = states_[0].get(),
                .regions = given.regions,
                .index = given.index,
                .seconds = given.seconds};
  if (is_run && source.info.scan != Scan::Progressive && needs.fields == FieldUse::Apart) {
    for (const int parity : {0, 1})
      filter({.source = *field_of(source, parity),
              .target = field_of(target, parity),
              .field = parity,
              .regions = job.regions});
  } else if (is_run) {
    filter(job);
  }

  if (converts_after) converter_.run(*target, *plain);
  if (!plain || &plain->buffer == &given.target->buffer) return;
  given.target->info.format->is_bit_packed() ? repacker_.pack(*plain, *given.target)
                                             : copier_.value().run_by_fields(*plain, *given.target);
}

Frame Steps::take_in(const Frame& frame, Intake& intake, bool for_filter, const Buffer* target) {
  const Frame plain = plain_source(frame, intake.unpacked);
  std::optional<Frame> taken =
      &plain.buffer == target ? plain : aligner_.aligned(plain, workspace_, intake.aligned);
  if (merges_fields_ && taken->info.scan != Scan::Progressive) {
    const Frame merged{*intake.merged, converted(taken->info.as_progressive(), taken->info)};
    field_filler_.value().run(
        {.source = *taken, .target = merged, .field = taken->info.is_bottom_first ? 1 : 0});
    taken.emplace(merged);
  }
  if (!for_filter || !needs_conversion(taken->info, inner_.input)) return *taken;
  const Frame ready{*intake.converted, converted(taken->info, inner_.input)};
  converter_.run(*taken, ready);
  return ready;
}

Frame Steps::plain_source(const Frame& frame, Scratch<>& room) {
  if (frame.info.format->is_bit_packed()) return repacker_.unpack(frame, *room);
  if (!is_plain(*frame.info.format)) return Repacker::widen(frame, *room, copier_.value());
  const Frame plain = plain_frame(frame, room);
  if (&plain.buffer != &frame.buffer) copier_.value().run_by_fields(frame, plain);
  return plain;
}

Frame Steps::plain_frame(const Frame& frame, Scratch<>& room) {
  if (!is_plain(*frame.info.format)) return {*room, Repacker::unpacked(frame.info)};
  if (frame.info.has_regular_fields()) return frame;
  // A crop may bring this about at any frame, among whose launches the workspace cannot submit work of its
  // own.
  const FrameInfo regular = converted(frame.info, frame.info);
  if (workspace_.take(room, regular.end())) engine_.queue().clear(*room, in_whole_words(regular.end()));
  return {*room, regular};
}

void Steps::copy(const Frame& source, const Frame& target) {
  if (needs_conversion(source.info, target.info)) return converter_.run(source, target);
  if (&source.buffer != &target.buffer) copier_.value().run(source, target);
}

}  // namespace gpufilters
