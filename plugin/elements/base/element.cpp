#include "elements/base/element.hpp"

#include <algorithm>
#include <utility>

#include "elements/base/caps.hpp"
#include "os/process.hpp"

namespace gpufilters {
namespace {

/// A pad lets queries in whatever its element's state, and events from just before the start. Those that
/// belong to the stream hold this lock, and so meet an element that is either wholly running or stopped.
class StreamLock {
 public:
  explicit StreamLock(GstPad* pad) : pad_(pad) { GST_PAD_STREAM_LOCK(pad_); }
  StreamLock(const StreamLock&) = delete;
  StreamLock& operator=(const StreamLock&) = delete;
  ~StreamLock() { GST_PAD_STREAM_UNLOCK(pad_); }

 private:
  GstPad* pad_;
};

}  // namespace

Element::Element(GstElement* element, GstPad* streaming_pad, const Properties& properties, std::any defaults)
    : element_(element), streaming_pad_(streaming_pad), settings_(properties, std::move(defaults)) {
  shared_.reporter = std::make_shared<Reporter>(element);
  os::expect_exit_on_this_thread();
}

/// The error is on the bus before the failure reaches a neighbour, which adds a vaguer one.
void Element::fail(const std::exception& error) const {
  const std::shared_ptr<Reporter> own = reporter();
  own->fail(error);
  own->settle();
}

void Element::refuse_lacking_format(GstCaps* caps) const {
  if (const std::string name = lacking_format_of(caps); !name.empty())
    fail(StreamError("The format " + name + " is not supported. Put videoconvert before this element."));
}

void Element::explain_refusals(GstPad* sink) {
  const auto explain = [](GstPad*, GstPadProbeInfo* info, gpointer data) {
    GstEvent* event = GST_PAD_PROBE_INFO_EVENT(info);
    if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS) return GST_PAD_PROBE_OK;
    GstCaps* caps = nullptr;
    gst_event_parse_caps(event, &caps);
    const Element& self = *static_cast<Element*>(data);
    self.refuse_lacking_format(caps);
    if (const auto frame = geometry_of(gst_caps_get_structure(caps, 0));
        frame && !within_size_limit(*frame)) {
      self.fail(StreamError("A frame of " + size_text(frame->width, frame->height) +
                            " is above the limit of " + std::to_string(kMaxFrameSide) +
                            " each way. Scale or crop the video first."));
    }
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(sink, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, explain, this, nullptr);
}

std::vector<const MemoryKind*> Element::memory_kinds() const {
  if (const std::shared_ptr<Host> running = host()) return running->gateway().kinds();
  std::vector<const MemoryKind*> kinds;
  std::ranges::copy_if(kMemoryKinds, std::back_inserter(kinds),
                       [backend = shared(&Shared::request).backend](const MemoryKind* kind) {
                         return kind->may_go_with(backend);
                       });
  return kinds;
}

void Element::set(const Property& property, const GValue* value) {
  try {
    const Change change = property.read ? property.read(value, host() != nullptr)
                                        : [&](std::any& settings) { property.set(settings, value); };
    for (GParamSpec* changed : settings_.request(change)) {
      if (changed != property.spec) g_object_notify_by_pspec(G_OBJECT(element_), changed);
    }
  } catch (const IgnoredValue& reason) {
    if (Ref<GstBus>(gst_element_get_bus(element_))) {
      post_warning(element_, reason.what());
    } else {
      const std::scoped_lock lock(mutex_);
      if (std::ranges::count(unheard_, reason.what()) == 0) unheard_.emplace_back(reason.what());
    }
  }
}

void Element::get(const Property& property, GValue* value) const {
  // Whoever has just mapped a frame expects that frame's findings.
  if (const auto running = property.set ? nullptr : host()) running->flight().collect();
  settings_.get(property, value);
}

std::vector<std::string> Element::take_unheard() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(unheard_, {});
}

void Element::start(const HostMaker& make_host) {
  const auto reporter = std::make_shared<Reporter>(element_);
  {
    const std::scoped_lock lock(mutex_);
    shared_ = {.request = shared_.request, .profile = shared_.profile, .reporter = reporter};
  }
  reporter->notify(settings_.publish({}));
  for (const std::string& text : take_unheard()) post_warning(element_, text);
  std::string warning;
  {
    const StreamLock stream_lock(streaming_pad_);
    const DeviceRequest request = shared(&Shared::request);
    std::shared_ptr<Host> started;
    warning = start_on_best_device(request, [&](const DeviceInfo& chosen) {
      started = make_host({{element_, chosen, request.index < 0}, settings_, reporter});
    });
    reporter->begin_run();
    const DeviceInfo& device = started->engine().device().info();
    const std::scoped_lock lock(mutex_);
    started->engine().set_profiling(shared_.profile);
    shared_.host = std::move(started);
    shared_.backend = name_of(device.backend);
    shared_.device_name = device.name;
  }
  if (!warning.empty()) post_warning(element_, warning);
  g_object_notify(G_OBJECT(element_), "active-backend");
  g_object_notify(G_OBJECT(element_), "device-name");
}

void Element::stop() {
  const std::shared_ptr<Host> running = host();
  if (!running) return;
  {
    const StreamLock stream_lock(streaming_pad_);
    if (os::is_forked_from_driver_user()) {
      static_cast<void>(new std::shared_ptr(running));  // What it would wait for is in the parent.
    } else {
      running->close();
    }
    const Usage usage = running->engine().usage();
    const std::scoped_lock lock(mutex_);
    shared_.final_frames = running->frames();
    shared_.final_usage = usage;
    shared_.host = nullptr;
  }
  running->reporter().end_run();
}

void Element::post_stats() const {
  if (!shared(&Shared::profile)) return;
  reporter()->post([fields = std::shared_ptr<GstStructure>(stats())](GstElement* element) {
    gst_element_post_message(element,
                             gst_message_new_element(GST_OBJECT(element), gst_structure_copy(fields.get())));
  });
}

}  // namespace gpufilters
