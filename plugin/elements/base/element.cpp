#include "elements/base/element.hpp"

#include <algorithm>
#include <utility>

#include "os/process.hpp"

namespace gpufilters {
namespace {

/// A pad lets queries in whatever its element's state, and events from just before the start. Those that
/// belong to the stream hold this lock, and so meet an element that is either wholly running or stopped.
class StreamLock {
 public:
  explicit StreamLock(GstBaseTransform* transform) : pad_(transform->sinkpad) { GST_PAD_STREAM_LOCK(pad_); }
  StreamLock(const StreamLock&) = delete;
  StreamLock& operator=(const StreamLock&) = delete;
  ~StreamLock() { GST_PAD_STREAM_UNLOCK(pad_); }

 private:
  GstPad* pad_;
};

}  // namespace

Element::Element(GstBaseTransform* transform, const ElementDescription& description,
                 const Properties& properties)
    : transform_(transform), description_(description), settings_(properties, description.defaults()) {
  shared_.reporter = std::make_shared<Reporter>(GST_ELEMENT_CAST(transform));
  gst_base_transform_set_qos_enabled(transform, TRUE);
  os::expect_exit_on_this_thread();
}

void Element::set(const Property& property, const GValue* value) {
  try {
    for (GParamSpec* changed :
         settings_.request([&](std::any& settings) { property.set(settings, value); })) {
      if (changed != property.spec) g_object_notify_by_pspec(G_OBJECT(transform_), changed);
    }
  } catch (const IgnoredValue& reason) {
    if (property.postpone && !stream()) {
      settings_.request([&](std::any& settings) { property.postpone(settings, value); });
    } else if (Ref<GstBus>(gst_element_get_bus(GST_ELEMENT_CAST(transform_)))) {
      post_warning(GST_ELEMENT_CAST(transform_), reason.what());
    } else {
      const std::scoped_lock lock(mutex_);
      if (std::ranges::count(unheard_, reason.what()) == 0) unheard_.emplace_back(reason.what());
    }
  }
}

void Element::get(const Property& property, GValue* value) const {
  // Whoever has just mapped a frame expects that frame's findings.
  if (const auto running = property.set ? nullptr : stream()) running->collect();
  settings_.get(property, value);
}

std::vector<std::string> Element::take_unheard() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(unheard_, {});
}

void Element::start() {
  const auto reporter = std::make_shared<Reporter>(GST_ELEMENT_CAST(transform_));
  {
    const std::scoped_lock lock(mutex_);
    shared_ = {.request = shared_.request, .profile = shared_.profile, .reporter = reporter};
  }
  reporter->notify(settings_.publish({}));
  for (const std::string& text : take_unheard()) post_warning(GST_ELEMENT_CAST(transform_), text);
  std::string warning;
  {
    const StreamLock stream_lock(transform_);
    const DeviceRequest request = shared(&Shared::request);
    std::shared_ptr<Stream> started;
    warning = start_on_best_device(request, [&](const DeviceInfo& chosen) {
      started = std::make_shared<Stream>(Stream::Setup{transform_, description_, settings_, reporter}, chosen,
                                         request.index < 0);
    });
    reporter->begin_run();
    const DeviceInfo& device = started->engine().device().info();
    const std::scoped_lock lock(mutex_);
    started->engine().set_profiling(shared_.profile);
    shared_.stream = std::move(started);
    shared_.backend = name_of(device.backend);
    shared_.device_name = device.name;
  }
  if (!warning.empty()) post_warning(GST_ELEMENT_CAST(transform_), warning);
  g_object_notify(G_OBJECT(transform_), "active-backend");
  g_object_notify(G_OBJECT(transform_), "device-name");
}

void Element::stop() {
  const std::shared_ptr<Stream> running = stream();
  if (!running) return;
  {
    const StreamLock stream_lock(transform_);
    if (os::is_forked_from_driver_user()) {
      static_cast<void>(new std::shared_ptr(running));  // What it would wait for is in the parent.
    } else {
      running->close();
    }
    const Usage usage = running->engine().usage();
    const std::scoped_lock lock(mutex_);
    shared_.final_frames = running->frames();
    shared_.final_usage = usage;
    shared_.stream = nullptr;
  }
  running->reporter().end_run();
}

Snapshot Element::settings_for_caps() const {
  const std::shared_ptr<Stream> running = stream();
  return running ? running->settings_for_caps() : settings_.requested();
}

CapsRules Element::caps_rules(const Snapshot& settings) const {
  if (const std::shared_ptr<Stream> running = stream()) return running->caps_rules(settings);
  CapsRules rules{description_.motion_of(*settings), {}, description_.formats};
  std::ranges::copy_if(kMemoryKinds, std::back_inserter(rules.kinds),
                       [backend = shared(&Shared::request).backend](const MemoryKind* kind) {
                         return kind->may_go_with(backend);
                       });
  return rules;
}

Ref<GstCaps> Element::other_caps(GstPadDirection direction, GstCaps* caps) const {
  return transform_caps(caps, direction, caps_rules(settings_for_caps()));
}

Ref<GstCaps> Element::answer_caps_query(GstPadDirection direction, GstCaps* filter) const {
  GstPad* other_pad = direction == GST_PAD_SINK ? transform_->srcpad : transform_->sinkpad;
  constexpr int kMostTries = 4;
  for (int tries = 1;; ++tries) {
    const Snapshot settings = settings_for_caps();
    CapsRules rules = caps_rules(settings);
    rules.refuses_oversize = gst_pad_has_current_caps(transform_->srcpad);
    Ref<GstCaps> answer = query_caps(direction, other_pad, filter, rules);
    // A neighbour's answer may go with newer settings of ours than the question did.
    if (!gst_caps_is_empty(answer.get()) || settings == settings_for_caps() || tries == kMostTries)
      return answer;
  }
}

void Element::post_stats() const {
  if (!shared(&Shared::profile)) return;
  reporter()->post([fields = std::shared_ptr<GstStructure>(stats())](GstElement* element) {
    gst_element_post_message(element,
                             gst_message_new_element(GST_OBJECT(element), gst_structure_copy(fields.get())));
  });
}

}  // namespace gpufilters
