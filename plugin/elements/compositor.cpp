// gpucompositor: a thin GstVideoAggregator that hands everything to an Element and its Mixer.
#include "elements/base/caps.hpp"
#include "elements/base/element.hpp"
#include "elements/compositor/mixer.hpp"

namespace gpufilters {
namespace {

struct MixerInstance {
  GstVideoAggregator parent;
  Element* element;
};

Element& element_in(gpointer instance) { return *static_cast<MixerInstance*>(instance)->element; }
/// Null while the element is stopped.
std::shared_ptr<Mixer> mixer_of(gpointer instance) {
  return std::static_pointer_cast<Mixer>(element_in(instance).host());
}
GstAggregatorClass* aggregator_class() {
  return GST_AGGREGATOR_CLASS(g_type_class_peek(GST_TYPE_VIDEO_AGGREGATOR));
}

/// False if the action failed, or the element is stopped.
template <typename Action>
gboolean in_mixer(gpointer instance, Action action) noexcept {
  const std::shared_ptr<Mixer> mixer = mixer_of(instance);
  return mixer && element_in(instance).attempt([&](Element&) { action(*mixer); });
}

template <typename Action>
GstFlowReturn flow_in_mixer(gpointer instance, Action action) noexcept {
  const std::shared_ptr<Reporter> reporter = element_in(instance).reporter();
  if (!reporter->has_lasting_failure() && in_mixer(instance, action)) return GST_FLOW_OK;
  reporter->settle();
  return GST_FLOW_ERROR;
}

template <typename Action>
void for_each_pad(gpointer instance, Action action) {
  const auto visit = [](GstElement*, GstPad* pad, gpointer data) -> gboolean {
    (*static_cast<Action*>(data))(MixerPad::of(pad));
    return TRUE;
  };
  gst_element_foreach_sink_pad(GST_ELEMENT(instance), visit, &action);
}

/// Any input goes with any output.
gboolean on_sink_query(GstAggregator* self, GstAggregatorPad* pad, GstQuery* query) {
  const GstQueryType type = GST_QUERY_TYPE(query);
  Element& element = element_in(self);
  GstCaps* caps = nullptr;
  if (type == GST_QUERY_ACCEPT_CAPS) {
    gst_query_parse_accept_caps(query, &caps);
    CapsRules rules{};
    rules.kinds = element.memory_kinds();
    gst_query_set_accept_caps_result(query, accepts_caps(caps, GST_PAD_SINK, rules));
    return TRUE;
  }
  if (type == GST_QUERY_CAPS) {
    gst_query_parse_caps(query, &caps);
    Ref<GstCaps> answer = template_caps(Intake::Raw, element.memory_kinds());
    // As on a filter's pad, a link may be made so that upstream's first question gets the error.
    if (caps == nullptr && is_unfed(GST_PAD(pad)))
      answer.reset(gst_caps_merge(answer.release(), lacking_caps().release()));
    if (caps != nullptr) answer.reset(gst_caps_intersect_full(caps, answer.get(), GST_CAPS_INTERSECT_FIRST));
    if (caps != nullptr && element.host()) element.refuse_lacking_format(caps);
    gst_query_set_caps_result(query, answer.get());
    return TRUE;
  }
  bool is_answered = false;
  if (type == GST_QUERY_CONTEXT)
    in_mixer(self, [&](Mixer& mixer) {
      is_answered = MixerPad::of(pad).input(mixer.gateway())->port().answer(query);
    });
  if (type == GST_QUERY_DRAIN || type == GST_QUERY_ALLOCATION)
    in_mixer(self, [](Mixer& mixer) { mixer.flight().drain(); });
  return is_answered || aggregator_class()->sink_query(self, pad, query);
}

gboolean on_pad_event(GstAggregator* self, GstAggregatorPad* pad, GstEvent* owned) {
  MixerPad& own = MixerPad::of(pad);
  const GstEventType type = GST_EVENT_TYPE(owned);
  if (type == GST_EVENT_EOS) own.keep_last_frame();
  if (type == GST_EVENT_FLUSH_STOP || type == GST_EVENT_CAPS) own.restart(type == GST_EVENT_FLUSH_STOP);
  if (type != GST_EVENT_CAPS) return aggregator_class()->sink_event(self, pad, owned);

  const Ref<GstEvent> event(owned);
  GstCaps* caps = nullptr;
  gst_event_parse_caps(owned, &caps);
  if (!in_mixer(self,
                [&](Mixer& mixer) { own.input(mixer.gateway())->expect_caps(caps, own.current().get()); }))
    return FALSE;
  // The base class wants one scan for all pads and the output. It never sees a picture's fields.
  const Ref<GstCaps> told(gst_caps_copy(caps));
  gst_structure_remove_fields(gst_caps_get_structure(told.get(), 0), "interlace-mode", "field-order",
                              nullptr);
  return aggregator_class()->sink_event(self, pad, gst_event_new_caps(told.get()));
}

/// The base class would end the process on a segment that is not in time.
GstFlowReturn before_pad_event(GstAggregator* self, GstAggregatorPad* pad, GstEvent* owned) {
  const GstSegment* segment = nullptr;
  if (GST_EVENT_TYPE(owned) == GST_EVENT_SEGMENT) gst_event_parse_segment(owned, &segment);
  if (segment == nullptr || segment->format == GST_FORMAT_TIME)
    return aggregator_class()->sink_event_pre_queue(self, pad, owned);
  gst_event_unref(owned);
  return flow_in_mixer(self, [](Mixer&) {
    throw StreamError(
        "An input's frames have no times. Put rawvideoparse after a filesrc, or give an appsrc format=time.");
  });
}

gboolean on_output_event(GstAggregator* self, GstEvent* event) {
  Point pointer;
  const GstStructure* fields =
      GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION ? gst_event_get_structure(event) : nullptr;
  if (fields == nullptr || !gst_structure_get(fields, "pointer_x", G_TYPE_DOUBLE, &pointer.x, "pointer_y",
                                              G_TYPE_DOUBLE, &pointer.y, nullptr))
    return aggregator_class()->src_event(self, event);
  for_each_pad(self, [&](MixerPad& pad) { pad.offer_pointer(event, pointer); });
  gst_event_unref(event);
  return TRUE;
}

/// All work is finished, and any error posted, before the end goes on.
GstFlowReturn on_aggregate(GstAggregator* self, gboolean timeout) {
  const GstFlowReturn flow = aggregator_class()->aggregate(self, timeout);
  if (flow != GST_FLOW_EOS) return flow;
  in_mixer(self, [&](Mixer& mixer) {
    mixer.flight().drain();
    element_in(self).post_stats();
    mixer.reporter().settle();
  });
  return flow;
}

GstFlowReturn on_frames(GstVideoAggregator* self, GstBuffer* frame) {
  const GstSegment& segment = GST_AGGREGATOR_PAD(self->aggregator.srcpad)->segment;
  if (const GstClockTime time = gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, GST_BUFFER_PTS(frame));
      GST_CLOCK_TIME_IS_VALID(time))
    gst_object_sync_values(GST_OBJECT(self), time);
  return flow_in_mixer(self, [&](Mixer& mixer) { mixer.compose(frame); });
}

/// The common properties' ids come first.
void install_mixer_properties(GObjectClass* klass) {
  static const auto* const common = new std::vector(Element::common_properties());  // Classes live for ever.
  static const Properties& own = MixerSettings::properties();
  klass->set_property = [](GObject* self, guint id, const GValue* value, GParamSpec*) {
    element_in(self).attempt([&](Element& element) {
      if (id <= common->size()) return common->at(id - 1).set(element, value);
      const auto before = std::any_cast<MixerSettings>(*element.requested_settings());
      element.set(own.at(id - 1 - common->size()), value);
      const auto now = std::any_cast<MixerSettings>(*element.requested_settings());
      gst_aggregator_set_ignore_inactive_pads(GST_AGGREGATOR(self), now.ignores_inactive_pads);
      if (now.layout != before.layout || now.background != before.background)
        gst_pad_mark_reconfigure(GST_AGGREGATOR(self)->srcpad);
    });
  };
  klass->get_property = [](GObject* self, guint id, GValue* value, GParamSpec*) {
    element_in(self).attempt([&](Element& element) {
      id <= common->size() ? common->at(id - 1).get(element, value)
                           : element.get(own.at(id - 1 - common->size()), value);
    });
  };
  guint id = 0;
  for (const CommonProperty& property : *common) g_object_class_install_property(klass, ++id, property.spec);
  for (const Property& property : own) g_object_class_install_property(klass, ++id, property.spec);
}

void install_pads(GstElementClass* klass) {
  const auto add = [klass](const char* name, GstPadDirection direction, Intake intake, GType type) {
    const Ref<GstCaps> caps = template_caps(intake);
    GST_MINI_OBJECT_FLAG_SET(caps.get(), GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
    const GstPadPresence presence = direction == GST_PAD_SRC ? GST_PAD_ALWAYS : GST_PAD_REQUEST;
    gst_element_class_add_pad_template(
        klass, gst_pad_template_new_with_gtype(name, direction, presence, caps.get(), type));
  };
  add("sink_%u", GST_PAD_SINK, Intake::Raw, MixerPad::type());
  add("src", GST_PAD_SRC, Intake::Output, GST_TYPE_AGGREGATOR_PAD);
  klass->request_new_pad = [](GstElement* self, GstPadTemplate* kind, const char* name, const GstCaps* caps) {
    GstPad* pad = GST_ELEMENT_CLASS(aggregator_class())->request_new_pad(self, kind, name, caps);
    if (pad == nullptr) return pad;
    element_in(self).explain_refusals(pad);
    gst_child_proxy_child_added(GST_CHILD_PROXY(self), G_OBJECT(pad), GST_OBJECT_NAME(pad));
    return pad;
  };
  klass->release_pad = [](GstElement* self, GstPad* pad) {
    const Ref<GstPad> held = share(pad);
    gst_child_proxy_child_removed(GST_CHILD_PROXY(self), G_OBJECT(pad), GST_OBJECT_NAME(pad));
    GST_ELEMENT_CLASS(aggregator_class())->release_pad(self, pad);
    element_in(self).attempt([pad](Element&) { MixerPad::of(pad).end_run(); });
  };
}

void install_negotiation(GstAggregatorClass* klass) {
  klass->sink_query = on_sink_query;
  klass->src_query = [](GstAggregator* self, GstQuery* query) -> gboolean {
    const auto mixer = GST_QUERY_TYPE(query) == GST_QUERY_CONTEXT ? mixer_of(self) : nullptr;
    return (mixer && mixer->output().answer(query)) || aggregator_class()->src_query(self, query);
  };
  klass->update_src_caps = [](GstAggregator* self, GstCaps* downstream, GstCaps** chosen) {
    return flow_in_mixer(self, [&](Mixer& mixer) { *chosen = mixer.choose_caps(downstream).release(); });
  };
  klass->fixate_src_caps = [](GstAggregator*, GstCaps* caps) { return caps; };
  klass->negotiated_src_caps = [](GstAggregator* self, GstCaps* caps) -> gboolean {
    return in_mixer(self, [&](Mixer& mixer) { mixer.set_caps(caps); }) &&
           aggregator_class()->negotiated_src_caps(self, caps);
  };
  klass->decide_allocation = [](GstAggregator* self, GstQuery* query) {
    const gboolean decided = in_mixer(self, [&](Mixer& mixer) { mixer.decide_allocation(query); });
    // The element has its own pool, so the base class is left none to start and stop.
    while (gst_query_get_n_allocation_pools(query) > 0) gst_query_remove_nth_allocation_pool(query, 0);
    return decided;
  };
  klass->propose_allocation = [](GstAggregator* self, GstAggregatorPad* pad, GstQuery*,
                                 GstQuery* query) -> gboolean {
    const BesideCaptures exemption;
    try {
      mixer_of(self)->propose_allocation(GST_PAD(pad), query);
      return TRUE;
    } catch (const std::exception&) {
      return FALSE;  // Upstream then allocates for itself.
    }
  };
}

void install_streaming(GstAggregatorClass* klass) {
  klass->start = [](GstAggregator* self) -> gboolean {
    return aggregator_class()->start(self) && element_in(self).attempt([self](Element& element) {
      element.start(
          [self](const Host::Setup& setup) { return std::make_shared<Mixer>(setup, self->srcpad); });
    });
  };
  klass->stop = [](GstAggregator* self) -> gboolean {
    const gboolean stopped = element_in(self).attempt([self](Element& element) {
      element.stop();
      for_each_pad(self, [](MixerPad& pad) { pad.end_run(); });
    });
    return aggregator_class()->stop(self) && stopped;
  };
  klass->flush = [](GstAggregator* self) {
    in_mixer(self, [](Mixer& mixer) {
      mixer.flight().drain();
      mixer.reporter().end_flush();
    });
    return aggregator_class()->flush(self);
  };
  klass->clip = [](GstAggregator*, GstAggregatorPad* pad, GstBuffer* buffer) {
    return MixerPad::of(pad).receive(buffer);
  };
  klass->sink_event_pre_queue = before_pad_event;
  klass->sink_event = on_pad_event;
  klass->src_event = on_output_event;
  klass->aggregate = on_aggregate;
  GST_VIDEO_AGGREGATOR_CLASS(klass)->aggregate_frames = on_frames;
  GST_VIDEO_AGGREGATOR_CLASS(klass)->create_output_buffer = [](GstVideoAggregator* self, GstBuffer** frame) {
    return flow_in_mixer(self, [&](Mixer& mixer) { *frame = mixer.new_frame().release(); });
  };
}

void init_mixer_class(gpointer klass, gpointer /*data*/) {
  G_OBJECT_CLASS(klass)->finalize = [](GObject* self) {
    delete &element_in(self);
    G_OBJECT_CLASS(aggregator_class())->finalize(self);
  };
  install_mixer_properties(G_OBJECT_CLASS(klass));
  install_pads(GST_ELEMENT_CLASS(klass));
  install_negotiation(GST_AGGREGATOR_CLASS(klass));
  install_streaming(GST_AGGREGATOR_CLASS(klass));
  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "GPU compositor", "Filter/Editor/Video/Compositor",
      "Lays videos side by side or over one another", "The gst-gpufilters authors");
}

/// So that a launch line can say sink_0::alpha=0.5.
void init_child_proxy(gpointer table, gpointer /*data*/) {
  auto* proxy = static_cast<GstChildProxyInterface*>(table);
  proxy->get_child_by_index = [](GstChildProxy* self, guint index) {
    GST_OBJECT_LOCK(self);
    GstPad* pad = share(static_cast<GstPad*>(g_list_nth_data(GST_ELEMENT(self)->sinkpads, index))).release();
    GST_OBJECT_UNLOCK(self);
    return reinterpret_cast<GObject*>(pad);
  };
  proxy->get_children_count = [](GstChildProxy* self) {
    GST_OBJECT_LOCK(self);
    const guint count = GST_ELEMENT(self)->numsinkpads;
    GST_OBJECT_UNLOCK(self);
    return count;
  };
}

}  // namespace

GType register_compositor() {
  const GType type = g_type_register_static_simple(
      GST_TYPE_VIDEO_AGGREGATOR, "GstGpuCompositor", sizeof(GstVideoAggregatorClass), init_mixer_class,
      sizeof(MixerInstance),
      [](GTypeInstance* instance, gpointer) {
        auto* self = reinterpret_cast<MixerInstance*>(instance);
        self->element = new Element(GST_ELEMENT_CAST(self), self->parent.aggregator.srcpad,
                                    MixerSettings::properties(), MixerSettings{});
      },
      GTypeFlags{});
  const GInterfaceInfo proxy{init_child_proxy, nullptr, nullptr};
  g_type_add_interface_static(type, GST_TYPE_CHILD_PROXY, &proxy);
  return type;
}

}  // namespace gpufilters
