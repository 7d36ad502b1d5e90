#include "elements/base/element.hpp"

#include "elements/base/metas.hpp"

#define GST_CAT_DEFAULT gpufilters_debug

namespace gpufilters {
namespace {

/// If a frame fails half way, what was submitted must end before the memory that it uses is let go.
class QuiesceOnFailure {
 public:
  explicit QuiesceOnFailure(Engine& engine) : engine_(engine) {}
  QuiesceOnFailure(const QuiesceOnFailure&) = delete;
  QuiesceOnFailure& operator=(const QuiesceOnFailure&) = delete;
  ~QuiesceOnFailure() {
    if (std::uncaught_exceptions() > before_) engine_.quiesce();
  }

 private:
  Engine& engine_;
  int before_ = std::uncaught_exceptions();
};

}  // namespace

Element::Run::Run(std::shared_ptr<Device> device, const std::shared_ptr<const CudaBridge>& cuda,
                  const FailureHandler& on_failure)
    : engine(std::make_shared<Engine>(std::move(device))),
      exchange(engine, cuda, on_failure),
      completions(kFramesInFlight, on_failure) {}

Element::Element(GstBaseTransform* transform) : transform_(transform) {
  shared_.reporter = std::make_shared<Reporter>(gst());
  gst_base_transform_set_qos_enabled(transform, TRUE);
  gst_base_transform_set_prefer_passthrough(transform, FALSE);  // It would put downstream's CUDAMemory first.
}

std::shared_ptr<Reporter> Element::reporter() const { return shared(&Shared::reporter); }

void Element::start() {
  const auto reporter = std::make_shared<Reporter>(gst());
  DeviceRequest request;
  {
    const std::scoped_lock lock(mutex_);
    request = shared_.request;
    shared_.reporter = reporter;
    shared_.backend = shared_.device_name = "";
    shared_.final_usage = {};
  }
  frames_ = 0;

  const DeviceInfo chosen = choose_device(request);
  const auto cuda =
      chosen.backend == Backend::Cuda ? CudaBridge::join(gst(), chosen, request.index < 0) : nullptr;
  auto run = std::make_unique<Run>(cuda ? cuda->device() : open_device(chosen), cuda,
                                   [reporter](const std::exception& error) { reporter->fail(error); });
  const DeviceInfo& device = run->engine->device().info();
  GST_INFO_OBJECT(gst(), "using %s device %d: %s", name_of(device.backend), device.index,
                  device.name.c_str());
  {
    const QuiesceOnFailure guard(*run->engine);
    const std::scoped_lock lock(filter_mutex);
    create_filter(*run->engine);
  }
  run_ = std::move(run);
  {
    const std::scoped_lock lock(mutex_);
    run_->engine->set_profiling(shared_.profile);
    shared_.engine = run_->engine;
    shared_.cuda = cuda;
    shared_.backend = name_of(device.backend);
    shared_.device_name = device.name;
  }
  g_object_notify(G_OBJECT(gst()), "active-backend");
  g_object_notify(G_OBJECT(gst()), "device-name");
}

void Element::stop() {
  if (!run_) return;
  drain();
  run_->engine->quiesce();
  {
    const std::scoped_lock lock(filter_mutex);
    destroy_filter();
  }
  const Usage usage = run_->engine->usage();
  {
    const std::scoped_lock lock(mutex_);
    shared_.reporter->detach();
    shared_.final_usage = usage;
    shared_.engine = nullptr;
    shared_.cuda = nullptr;
    shared_.input.reset();
  }
  run_.reset();
}

void Element::drain() { run_->completions.drain(); }

Ref<GstEvent> Element::on_event(Ref<GstEvent> event) {
  const GstEventType type = GST_EVENT_TYPE(event.get());
  if (type == GST_EVENT_EOS || type == GST_EVENT_SEGMENT_DONE || type == GST_EVENT_FLUSH_STOP) drain();
  if (type == GST_EVENT_EOS && shared(&Shared::profile)) {
    gst_element_post_message(gst(), gst_message_new_element(GST_OBJECT(gst()), stats().release()));
  }
  return event;
}

void Element::before_frame(GstBuffer* buffer) {
  if (transform_->segment.format == GST_FORMAT_TIME) {
    const GstClockTime time =
        gst_segment_to_stream_time(&transform_->segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer));
    if (GST_CLOCK_TIME_IS_VALID(time)) gst_object_sync_values(GST_OBJECT(gst()), time);
  }
  const Ref<GstCaps> caps(gst_pad_get_current_caps(transform_->sinkpad));
  if (caps) adopt_settings(caps.get(), OnRefusal::GiveUp);
}

Ref<GstBuffer> Element::process(Ref<GstBuffer> input) {
  FrameExchange& exchange = run_->exchange;
  if (passes_buffers_on() != run_->passes_buffers_on) {
    run_->passes_buffers_on = !run_->passes_buffers_on;
    gst_base_transform_reconfigure_sink(transform_);
  }

  // A gap need not have pixels.
  if (GST_BUFFER_FLAG_IS_SET(input.get(), GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(input.get()) == 0)
    return input;

  const Treatment wanted = treatment();
  const bool passes = wanted <= Treatment::Inspected && exchange.can_pass_on(input.get());
  const bool in_place = wanted == Treatment::InPlace && exchange.can_change_in_place(input.get());
  Ref<GstBuffer> output = passes && wanted == Treatment::Untouched
                              ? std::move(input)
                              : filter_frame(std::move(input), passes, in_place);
  ++frames_;

  if (run_->engine->pinned_memory_ran_out() && !std::exchange(run_->warned_of_pinning, true)) {
    post_warning(gst(),
                 "Pinned memory ran out, so frames go through ordinary memory, which is slower. Use fewer "
                 "streams or shorter queues.");
  }
  return output;
}

Ref<GstBuffer> Element::filter_frame(Ref<GstBuffer> input, bool passes, bool in_place) {
  FrameExchange& exchange = run_->exchange;
  Engine& engine = *run_->engine;
  run_->completions.wait_for_room();

  std::vector<EventPtr> after;
  BoundFrame source = exchange.read(input.get(), after);
  BoundFrame target;
  const QuiesceOnFailure guard(engine);
  if (in_place) {
    target = {&source.storage->begin_write(after), source.info, source.storage};
  } else if (!passes) {
    target = exchange.new_output(after);
  }

  Completion then;
  EventPtr done = engine.compute(
      [&] {
        const std::scoped_lock lock(filter_mutex);
        if (target.storage != nullptr && exchange.output().has_padding())
          engine.queue().clear(*target.memory, target.storage->size());
        const std::optional<Frame> written = passes ? std::nullopt : std::optional(target.frame());
        then = submit(source.frame(), written ? &*written : nullptr);
      },
      after);
  if (source.storage != nullptr && !in_place) source.storage->end_read(done);
  const EventPtr all_done = passes ? done : exchange.publish(target, done);
  run_->completions.push(all_done, [then = std::move(then), loan = source.loan] {
    if (then) then();
  });

  // A copy that is on the device already spares the next element of ours its upload.
  Ref<GstBuffer> output = std::move(passes && exchange.consumer().is_ours ? source.buffer : target.buffer);
  if (output) {
    copy_metadata(output.get(), input.get(), exchange.input());
  } else {
    output = std::move(input);
  }
  if (!passes) {
    GST_BUFFER_FLAG_UNSET(output.get(), GST_BUFFER_FLAG_GAP);
    move_metadata(output.get(), shared_.motion, exchange.input(), exchange.output());
  }
  finish_output(output, *done);
  return output;
}

}  // namespace gpufilters
