#include "elements/base/stream.hpp"

#include "elements/base/metas.hpp"
#include "elements/base/neighbours.hpp"
#include "elements/base/pointer.hpp"

#define GST_CAT_DEFAULT gpufilters_debug

namespace gpufilters {
namespace {

GstClockTime stream_time_of(GstBuffer* buffer, const GstSegment& segment) {
  return segment.format == GST_FORMAT_TIME
             ? gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer))
             : GST_CLOCK_TIME_NONE;
}

double seconds_of(GstClockTime time) {
  return GST_CLOCK_TIME_IS_VALID(time) ? static_cast<double>(time) / GST_SECOND : 0;
}

/// Whether frames that are held back must go first.
bool ends_a_run(GstEventType type) {
  return type == GST_EVENT_EOS || type == GST_EVENT_SEGMENT_DONE || type == GST_EVENT_SEGMENT ||
         type == GST_EVENT_CAPS || type == GST_EVENT_GAP || type == GST_EVENT_STREAM_START ||
         type == GST_EVENT_STREAM_GROUP_DONE;
}

}  // namespace

Stream::Stream(const Setup& setup, const ElementDescription& description, const Pads& pads)
    : Host(setup),
      pads_(pads),
      intake_(description.intake),
      worker_(description.start(*this)),
      negotiator_({*this, description, *worker_, pads.sink, pads.source, input_, output_}) {}

void Stream::close() {
  held_event_.reset();
  Host::close();
  previous_.reset();
  due_.turns.clear();
  worker_.reset();
}

void Stream::before_frame(GstBuffer* buffer) {
  refuse_after_fork();
  reporter().throttle();
  if (const GstClockTime time = stream_time_of(buffer, pads_.segment); GST_CLOCK_TIME_IS_VALID(time))
    gst_object_sync_values(GST_OBJECT(element()), time);
  negotiator_.adopt_settings(Negotiator::OnRefusal::GiveUp);
}

void Stream::schedule(GstBuffer* input) {
  worker_->schedule(*negotiator_.active().fitted, {input, pads_.segment, input_.format(), output_.format()},
                    due_);
}

SharedFrame Stream::keep(GstBuffer* input) {
  Transaction transaction(engine());
  const Lease& lease = transaction.add(input_.read(input, Access::Keep));
  transaction.begin();
  transaction.commit(flight(), nullptr);
  return KeptFrame::of(input, lease, input_.format());
}

Ref<GstBuffer> Stream::next_output(Ref<GstBuffer> input) {
  if (input_.format().frame.format == nullptr)
    throw StreamError("A frame came before its caps. Send caps first.");
  if (input) schedule(input.get());
  input.reset();
  if (!has_turns()) return nullptr;
  Turn turn = std::move(due_.turns.front());
  due_.turns.pop_front();
  return process(std::move(turn));
}

Ref<GstBuffer> Stream::process(Turn turn) {
  Ref<GstBuffer> input = std::move(turn.buffer);
  const Snapshot settings = negotiator_.active().fitted;
  const Arrival frame{input.get(), pads_.segment, input_.format(), output_.format(), turn.field};
  // A gap need not have pixels, and a frame that a flush has overtaken goes no further than the pad.
  const bool is_empty = !turn.source && GST_BUFFER_FLAG_IS_SET(frame.buffer, GST_BUFFER_FLAG_GAP) &&
                        gst_buffer_get_size(frame.buffer) == 0;
  if (is_empty || !worker_->catch_up(*settings, frame)) return input;

  Needs needs = worker_->needs_for(*settings, frame.input.frame, frame.output.frame);
  const Plan plan = worker_->plan_frame(*settings, frame);
  announce(needs, plan);
  if (plan.is_skipped) needs = {.treatment = Treatment::Untouched};
  worker_->prepare(settings, frame.input.frame, frame.output.frame);
  flight().wait_for_room();
  if (needs.treatment != Treatment::Untouched) worker_->stage(*settings, plan);

  // Upstream's pool has buffers to spare for downstream only if it was told so.
  const bool is_passed_on = !turn.source && passes_buffers_on(needs) &&
                            (passes_buffers_on_ || input_.owns(frame.buffer)) &&
                            output_.can_pass_on(frame.buffer, frame.input);
  Result result;
  if (is_passed_on && needs.treatment == Treatment::Untouched) {
    forget_frames();
  } else {
    result = filter(*settings, needs, turn, frame, plan, is_passed_on);
  }

  const bool is_new = result.output != nullptr;
  Ref<GstBuffer> output = is_new ? std::move(result.output) : detach_from_pool(std::move(input));
  if (is_new || result.was_drawn) {
    carry_metadata(output.get(), is_new ? frame.buffer : nullptr,
                   needs.draws() ? negotiator_.motion_of(settings) : Motion{}, frame.input, frame.output);
  }
  if (result.was_drawn) GST_BUFFER_FLAG_UNSET(output.get(), GST_BUFFER_FLAG_GAP);
  // A muxer would give a video of one still no length, and players would show nothing.
  if (frames() == 0 && frame.output.video.fps_n == 0 && !GST_BUFFER_DURATION_IS_VALID(output.get()) &&
      audience_after(pads_.source).most_bits > 0) {
    output.reset(gst_buffer_make_writable(output.release()));
    GST_BUFFER_DURATION(output.get()) = GST_SECOND / 25;
  }
  worker_->finish(*settings, output, result.kernels);
  count_frame();
  return output;
}

Stream::Result Stream::filter(const std::any& settings, const Needs& needs, const Turn& turn,
                              const Arrival& frame, const Plan& plan, bool is_passed_on) {
  Result result{.was_drawn = !is_passed_on};
  const SharedFrame kept = std::exchange(previous_, nullptr);
  const bool host_is_next = !output_.consumer().is_ours;
  const bool may_change = (needs.treatment == Treatment::Overlaid || needs.treatment == Treatment::InPlace) &&
                          !needs.keeps_frame && keeps_format();

  Transaction transaction(engine());
  std::optional<Lease> changed = may_change ? input_.change(frame.buffer) : std::nullopt;
  const auto read_kept = [&](const SharedFrame& other) {
    return other ? std::optional(Frame{transaction.add(input_.read(*other)).frame.buffer, other->info})
                 : std::nullopt;
  };
  Lease& source =
      changed
          ? transaction.add(std::move(*changed), host_is_next)
          : transaction.add(turn.source
                                ? input_.read(*turn.source)
                                : input_.read(frame.buffer, needs.keeps_frame ? Access::Keep : Access::Read));
  const Lease* target = changed ? &source : nullptr;
  if (!changed && !is_passed_on) {
    result.output = output_.new_frame();
    target = &transaction.add(output_.write(result.output.get()), host_is_next);
  }
  Job job{
      .source = {source.frame.buffer,
                 turn.source ? turn.source->info : frame.input.as_flagged(source.frame.info, frame.buffer)},
      .target = target != nullptr ? std::optional(target->frame) : std::nullopt,
      .previous = read_kept(needs.keeps_frame ? kept : turn.previous),
      .next = read_kept(turn.next),
      .field = turn.field,
      .is_second_field = turn.is_second_field,
      .regions = plan.regions,
      .index = frames(),
      .seconds = seconds_of(stream_time_of(frame.buffer, pads_.segment))};
  if (job.target && job.source.info.scan == Scan::Progressive)
    job.target->info = job.target->info.as_progressive();

  transaction.begin();
  result.kernels = transaction.commit(flight(), worker_->submit(settings, needs, frame, job));

  if (needs.keeps_frame) previous_ = KeptFrame::of(frame.buffer, source, frame.input);
  // A copy that is on the device already spares the next element of ours its upload.
  if (is_passed_on && !host_is_next && frame.input.memory->is_system())
    result.output = std::move(source.copy);
  return result;
}

bool Stream::keeps_format() const {
  const VideoFormat& from = input_.format();
  const VideoFormat& to = output_.format();
  return !needs_conversion(from.frame, to.frame) && from.memory == to.memory &&
         from.frame.geometry() == to.frame.geometry() && from.frame.scan == to.frame.scan;
}

void Stream::announce(const Needs& needs, const Plan& plan) {
  if (passes_buffers_on(needs) != std::exchange(passes_buffers_on_, passes_buffers_on(needs)))
    gst_pad_push_event(pads_.sink, gst_event_new_reconfigure());
  if (plan.doubt == doubt_) return;
  doubt_ = plan.doubt;
  if (!doubt_.empty()) reporter().warn(doubt_);
  reporter().settle();
}

void Stream::forget_frames() {
  previous_.reset();
  worker_->steps().forget();
}

Snapshot Stream::adopt_settings() {
  negotiator_.adopt_settings(Negotiator::OnRefusal::KeepWaiting);
  return negotiator_.active().settings;
}

void Stream::decide_allocation(GstQuery* query) {
  output_.decide_allocation(query);
  GST_DEBUG_OBJECT(element(), "frames %s on the device", output_.consumer().is_ours ? "stay" : "do not stay");
}

void Stream::propose_allocation(GstQuery* query) {
  if (input_.format().frame.format == nullptr || input_.format().is_alternate)
    throw StreamError("There is no pool for these caps.");
  const Needs needs =
      worker_->needs_for(*negotiator_.active().fitted, input_.format().frame, output_.format().frame);
  // An element that passes buffers on promises only what its own consumer takes, and asks for as many more as
  // that holds.
  passes_buffers_on_ = passes_buffers_on(needs);
  Consumer promised = passes_buffers_on_ ? output_.consumer()
                                         : Consumer{.is_ours = true,
                                                    .reads_video_meta = true,
                                                    .reads_crop_meta = true,
                                                    .buffers_held = needs.reads_next    ? 2U
                                                                    : needs.keeps_frame ? 1U
                                                                                        : 0U};
  const CropListener listener = crop_listener_before(pads_.sink);
  // A setting may need the regions at any time, and videocrop would not ask again before that frame.
  if (listener == CropListener::Videocrop) promised.reads_video_meta = promised.reads_crop_meta = true;
  if (listener == CropListener::Bystander) promised.reads_crop_meta = false;
  input_.propose_allocation(query, promised);
  if (intake_ == Intake::RawWithOverlays)
    gst_query_add_allocation_meta(query, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, nullptr);
}

GstEvent* Stream::map_navigation(GstEvent* event) const {
  const Negotiator::Active now = negotiator_.active();
  const Motion motion = negotiator_.motion_of(now.fitted);
  return now.input.width > 0 && motion.moves() ? move_pointer(event, motion.map(now.input, now.output))
                                               : event;
}

Ref<GstEvent> Stream::on_event(Ref<GstEvent> event, const std::function<void()>& before_end) {
  refuse_after_fork();
  const GstEventType type = GST_EVENT_TYPE(event.get());
  if (type == GST_EVENT_FLUSH_STOP) {
    held_event_.reset();
    due_.turns.clear();
    flight().drain();
    forget_frames();
    reporter().end_flush();
  }
  send_held_event();
  if (ends_a_run(type) && !reporter().has_lasting_failure()) {
    for (schedule(nullptr); has_turns();) gst_pad_push(pads_.source, next_output(nullptr).release());
  }
  if (type == GST_EVENT_CAPS) {
    GstCaps* caps = nullptr;
    gst_event_parse_caps(event.get(), &caps);
    forget_frames();
    negotiator_.expect_caps(caps);
  }
  event = worker_->on_event(std::move(event));
  if (type != GST_EVENT_EOS && type != GST_EVENT_SEGMENT_DONE) return event;

  flight().drain();
  if (type == GST_EVENT_EOS) before_end();
  if (reporter().settle()) return event;
  hold_until_reported(std::move(event));
  return nullptr;
}

/// Messages precede the end, but their handler may be waiting for the streaming thread. So that thread goes
/// on.
void Stream::hold_until_reported(Ref<GstEvent> event) {
  held_event_ = std::move(event);
  reporter().post([weak = weak_from_this(), sink = pads_.sink,
                   held = std::shared_ptr<GstEvent>(share(held_event_.get()))](GstElement*) {
    GST_PAD_STREAM_LOCK(sink);
    if (const auto self = std::static_pointer_cast<Stream>(weak.lock());
        self && self->held_event_.get() == held.get())
      self->send_held_event();
    GST_PAD_STREAM_UNLOCK(sink);
  });
}

void Stream::send_held_event() {
  if (held_event_) gst_pad_push_event(pads_.source, held_event_.release());
}

}  // namespace gpufilters
