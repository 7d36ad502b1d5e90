#include "elements/base/stream.hpp"

#include "device/commons.hpp"
#include "device/driver_guard.hpp"
#include "elements/base/metas.hpp"
#include "elements/base/pointer.hpp"

#define GST_CAT_DEFAULT gpufilters_debug

namespace gpufilters {

Stream::Stream(Setup setup, const DeviceInfo& device, bool takes_any_index)
    : setup_(std::move(setup)),
      exchange_({.element = GST_ELEMENT_CAST(setup_.transform),
                 .chosen = device,
                 .takes_any_index = takes_any_index,
                 .on_failure =
                     [reporter = setup_.reporter](const std::exception& error) {
                       reporter->fail(error);
                       reporter->settle();
                     }}),
      flight_(std::make_shared<Flight>(
          engine().device().commons().watcher, kFramesInFlight,
          [reporter = setup_.reporter](const std::exception& error) { reporter->fail(error); })),
      active_{setup_.settings.requested()} {
  const DeviceInfo& taken = engine().device().info();
  GST_INFO_OBJECT(setup_.transform, "using %s device %d: %s", name_of(taken.backend), taken.index,
                  taken.name.c_str());
  worker_ = setup_.description.start(*this);
}

void Stream::close() {
  held_event_.reset();
  drain();
  engine().quiesce();
  worker_.reset();
}

Stream::Active Stream::active() const {
  const std::scoped_lock lock(mutex_);
  return active_;
}

void Stream::request(const std::function<void(std::any&)>& change) {
  reporter().notify(setup_.settings.request(change));
}

void Stream::publish(std::any findings) { reporter().notify(setup_.settings.publish(std::move(findings))); }

GstEvent* Stream::map_navigation(GstEvent* event) const {
  const Active now = active();
  const Motion motion = motion_of(now.settings);
  return now.input.width > 0 && motion.moves() ? move_pointer(event, motion.map(now.input, now.output))
                                               : event;
}

Ref<GstEvent> Stream::on_event(Ref<GstEvent> event, const std::function<void()>& before_end) {
  refuse_after_fork();
  const GstEventType type = GST_EVENT_TYPE(event.get());
  if (type == GST_EVENT_FLUSH_STOP) {
    held_event_.reset();
    drain();
    reporter().end_flush();
  }
  send_held_event();
  if (type == GST_EVENT_CAPS) {
    GstCaps* caps = nullptr;
    gst_event_parse_caps(event.get(), &caps);
    prepare_for_caps(caps);
  }
  event = worker_->on_event(std::move(event));
  if (type != GST_EVENT_EOS && type != GST_EVENT_SEGMENT_DONE) return event;

  drain();
  if (type == GST_EVENT_EOS) before_end();
  if (reporter().settle()) return event;
  hold_until_reported(std::move(event));
  return nullptr;
}

/// Messages precede the end, but their handler may be waiting for the streaming thread. So that thread goes
/// on.
void Stream::hold_until_reported(Ref<GstEvent> event) {
  held_event_ = std::move(event);
  reporter().post([weak = weak_from_this(),
                   held = std::shared_ptr<GstEvent>(share(held_event_.get()))](GstElement* element) {
    GstPad* sink = GST_BASE_TRANSFORM_SINK_PAD(element);
    GST_PAD_STREAM_LOCK(sink);
    if (const auto self = weak.lock(); self && self->held_event_.get() == held.get()) self->send_held_event();
    GST_PAD_STREAM_UNLOCK(sink);
  });
}

void Stream::send_held_event() {
  if (held_event_) gst_pad_push_event(source_pad(), held_event_.release());
}

void Stream::before_frame(GstBuffer* buffer) {
  refuse_after_fork();
  reporter().throttle();
  const GstSegment& segment = setup_.transform->segment;
  if (segment.format == GST_FORMAT_TIME) {
    const GstClockTime time = gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer));
    if (GST_CLOCK_TIME_IS_VALID(time)) gst_object_sync_values(GST_OBJECT(setup_.transform), time);
  }
  const Ref<GstCaps> caps(gst_pad_get_current_caps(setup_.transform->sinkpad));
  if (caps) adopt_settings(caps.get(), OnRefusal::GiveUp);
}

Ref<GstBuffer> Stream::process(Ref<GstBuffer> input) {
  const Snapshot settings = active_.settings;
  const Plan plan = worker_->plan_frame(*settings, arrival(input.get()));
  if (exchange_.passes_buffers_on(plan.treatment) != passes_buffers_on_) {
    passes_buffers_on_ = !passes_buffers_on_;
    gst_base_transform_reconfigure_sink(setup_.transform);
  }

  if (plan.doubt != doubt_) {
    doubt_ = plan.doubt;
    if (!doubt_.empty()) reporter().warn(doubt_);
    reporter().settle();
  }

  // A gap need not have pixels.
  if (GST_BUFFER_FLAG_IS_SET(input.get(), GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(input.get()) == 0)
    return input;

  if (prepared_ != settings) prepare(settings, exchange_.input().frame, exchange_.output().frame);
  flight_->wait_for_room();
  Transaction::Result frame = exchange_.open(std::move(input), plan.treatment).commit(plan.work, *flight_);
  if (frame.input || frame.was_drawn) {
    carry_metadata(frame.output.get(), frame.input.get(), plan.motion, exchange_.input(), exchange_.output());
  }
  if (frame.was_drawn) GST_BUFFER_FLAG_UNSET(frame.output.get(), GST_BUFFER_FLAG_GAP);
  if (plan.finish) plan.finish(frame.output, frame.kernels);
  ++frames_;
  reporter().note_good_frame();

  if (engine().pinned_memory_ran_out() && !std::exchange(warned_of_pinning_, true)) {
    reporter().warn(
        "Pinned memory ran out, so frames go through ordinary memory, which is slower. Use fewer streams or "
        "shorter queues.");
    reporter().settle();
  }
  return std::move(frame.output);
}

}  // namespace gpufilters
