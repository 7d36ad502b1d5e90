#include "elements/base/element_type.hpp"

#include "elements/base/caps.hpp"
#include "elements/base/element.hpp"

namespace gpufilters {
namespace {

struct Instance {
  GstBaseTransform parent;
  Element* element;
};

struct Class {
  GstBaseTransformClass parent;
  const ElementDescription* description;
};

Element& element_of(gpointer instance) { return *static_cast<Instance*>(instance)->element; }
GstBaseTransformClass* parent_class() {
  return GST_BASE_TRANSFORM_CLASS(g_type_class_peek(GST_TYPE_BASE_TRANSFORM));
}

/// The one place where exceptions become element errors. False if there was one.
template <typename Action>
gboolean attempt(gpointer instance, Action action) noexcept {
  Element& element = element_of(instance);
  try {
    std::invoke(action, element);
    return TRUE;
  } catch (const std::exception& error) {
    element.reporter()->fail(error);
    return FALSE;
  }
}

/// A pad lets queries in whatever its element's state, and events from just before the start. Those that
/// belong to the stream hold this lock, and so meet an element that is either wholly running or stopped.
template <void (Element::*kChange)()>
gboolean start_or_stop(GstBaseTransform* self) {
  GST_PAD_STREAM_LOCK(self->sinkpad);
  const gboolean done = attempt(self, kChange);
  GST_PAD_STREAM_UNLOCK(self->sinkpad);
  return done;
}

GQuark property_quark() { return g_quark_from_static_string("gpufilters-property"); }

const Property& property_of(GParamSpec* spec) {
  return *static_cast<Property*>(g_param_spec_get_qdata(spec, property_quark()));
}

void install(gpointer klass, const Properties& properties) {
  GObjectClass* object = G_OBJECT_CLASS(klass);
  object->set_property = [](GObject* self, guint, const GValue* value, GParamSpec* spec) {
    attempt(self, [&](Element& element) { property_of(spec).set(element, value); });
  };
  object->get_property = [](GObject* self, guint, GValue* value, GParamSpec* spec) {
    attempt(self, [&](Element& element) { property_of(spec).get(element, value); });
  };
  guint id = 0;
  for (const Property& property : properties) {
    g_param_spec_set_qdata(property.spec, property_quark(),
                           new Property(property));  // Classes live for ever.
    g_object_class_install_property(object, ++id, property.spec);
  }
}

GstCaps* on_transform_caps(GstBaseTransform* self, GstPadDirection direction, GstCaps* caps,
                           GstCaps* filter) {
  Ref<GstCaps> other(gst_caps_new_empty());
  attempt(self, [&](Element& element) { other = element.other_caps(direction, caps); });
  return filter != nullptr ? gst_caps_intersect_full(filter, other.get(), GST_CAPS_INTERSECT_FIRST)
                           : other.release();
}

GstCaps* on_fixate_caps(GstBaseTransform* self, GstPadDirection /*direction*/, GstCaps* input,
                        GstCaps* owned) {
  const Ref<GstCaps> allowed(owned);
  Ref<GstCaps> chosen(gst_caps_new_empty());
  attempt(self, [&](Element& element) { chosen = element.choose_caps(input, allowed.get()); });
  return chosen.release();
}

gboolean on_decide_allocation(GstBaseTransform* self, GstQuery* query) {
  const gboolean decided = attempt(self, [&](Element& element) { element.decide_allocation(query); });
  // The element has its own pool, so the base class is left none to start and stop.
  while (gst_query_get_n_allocation_pools(query) > 0) gst_query_remove_nth_allocation_pool(query, 0);
  return decided;
}

gboolean on_propose_allocation(GstBaseTransform* self, GstQuery* /*decided*/, GstQuery* query) {
  try {
    element_of(self).propose_allocation(query);
    return TRUE;
  } catch (const std::exception&) {
    return FALSE;  // Upstream then allocates for itself.
  }
}

gboolean on_query(GstBaseTransform* self, GstPadDirection direction, GstQuery* query) {
  const GstQueryType type = GST_QUERY_TYPE(query);
  if (type == GST_QUERY_CONTEXT && element_of(self).answer_context_query(query)) return TRUE;
  if (direction == GST_PAD_SINK && (type == GST_QUERY_DRAIN || type == GST_QUERY_ALLOCATION)) {
    if (!element_of(self).is_running()) return FALSE;
    element_of(self).drain();
  }
  return parent_class()->query(self, direction, query);
}

/// The pad's own handler. The base class's can only fail, so an event that came during a stop or a flush
/// would become an error at the source.
GstFlowReturn on_sink_event(GstPad* /*pad*/, GstObject* parent, GstEvent* owned) {
  GstBaseTransform* self = GST_BASE_TRANSFORM_CAST(parent);
  Ref<GstEvent> event(owned);
  if (GST_EVENT_IS_SERIALIZED(owned) && !element_of(self).is_running()) return GST_FLOW_FLUSHING;
  const bool is_caps = GST_EVENT_TYPE(owned) == GST_EVENT_CAPS;
  const gboolean handled = attempt(self, [&](Element& element) {
    if (is_caps) {
      GstCaps* caps = nullptr;
      gst_event_parse_caps(event.get(), &caps);
      element.prepare_for_caps(caps);
    }
    event = element.on_event(std::move(event));
  });
  if (handled && parent_class()->sink_event(self, event.release())) return GST_FLOW_OK;
  GST_OBJECT_LOCK(self->srcpad);
  const bool is_flushing = GST_PAD_IS_FLUSHING(self->srcpad);
  GST_OBJECT_UNLOCK(self->srcpad);
  return is_flushing ? GST_FLOW_FLUSHING : is_caps ? GST_FLOW_NOT_NEGOTIATED : GST_FLOW_ERROR;
}

gboolean on_src_event(GstBaseTransform* self, GstEvent* event) {
  if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION) event = element_of(self).map_navigation(event);
  return parent_class()->src_event(self, event);
}

GstFlowReturn on_generate_output(GstBaseTransform* self, GstBuffer** output) {
  Ref<GstBuffer> input(std::exchange(self->queued_buf, nullptr));
  if (!input) return GST_FLOW_OK;
  const bool done = !element_of(self).reporter()->failed() && attempt(self, [&](Element& element) {
    *output = element.process(std::move(input)).release();
  });
  return done ? GST_FLOW_OK : GST_FLOW_ERROR;
}

/// The pad refuses caps beyond its template before any event handler sees them, and would not say why.
GstPadProbeReturn explain_oversized_caps(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer self) {
  GstEvent* event = GST_PAD_PROBE_INFO_EVENT(info);
  if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS) return GST_PAD_PROBE_OK;
  GstCaps* caps = nullptr;
  gst_event_parse_caps(event, &caps);
  if (const auto frame = geometry_of(gst_caps_get_structure(caps, 0)); frame && !within_size_limit(*frame)) {
    element_of(self).reporter()->fail(StreamError("A frame of " + std::to_string(frame->width) + "x" +
                                                  std::to_string(frame->height) + " is above the limit of " +
                                                  std::to_string(kMaxFrameSide) +
                                                  " each way. Scale or crop the video first."));
  }
  return GST_PAD_PROBE_OK;
}

void init_base_class(gpointer klass, gpointer /*data*/) {
  install(klass, Element::common_properties());
  G_OBJECT_CLASS(klass)->finalize = [](GObject* self) {
    delete &element_of(self);
    G_OBJECT_CLASS(parent_class())->finalize(self);
  };

  const Ref<GstCaps> caps = template_caps();
  GST_MINI_OBJECT_FLAG_SET(caps.get(), GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  for (const auto& [name, direction] : {std::pair("sink", GST_PAD_SINK), std::pair("src", GST_PAD_SRC)}) {
    gst_element_class_add_pad_template(GST_ELEMENT_CLASS(klass),
                                       gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps.get()));
  }

  GstBaseTransformClass* transform = GST_BASE_TRANSFORM_CLASS(klass);
  transform->start = start_or_stop<&Element::start>;
  transform->stop = start_or_stop<&Element::stop>;
  transform->transform_caps = on_transform_caps;
  transform->fixate_caps = on_fixate_caps;
  transform->set_caps = [](GstBaseTransform* self, GstCaps* input, GstCaps* output) {
    return attempt(self, [&](Element& element) { element.set_caps(input, output); });
  };
  transform->decide_allocation = on_decide_allocation;
  transform->propose_allocation = on_propose_allocation;
  transform->query = on_query;
  transform->src_event = on_src_event;
  transform->before_transform = [](GstBaseTransform* self, GstBuffer* buffer) {
    attempt(self, [&](Element& element) { element.before_frame(buffer); });
  };
  transform->generate_output = on_generate_output;
  // Never called, but without it the base class passes everything through and skips the allocation query.
  transform->transform = [](GstBaseTransform*, GstBuffer*, GstBuffer*) { return GST_FLOW_NOT_SUPPORTED; };
}

void init_class(gpointer klass, gpointer data) {
  const auto* description = static_cast<const ElementDescription*>(data);
  static_cast<Class*>(klass)->description = description;
  install(klass, description->properties());
  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), description->long_name,
                                        description->classification, description->summary,
                                        "The gst-gpufilters authors");
}

void init_instance(GTypeInstance* instance, gpointer klass) {
  auto* self = reinterpret_cast<Instance*>(instance);
  self->element = static_cast<Class*>(klass)->description->create(&self->parent);
  gst_pad_set_event_full_function(self->parent.sinkpad, on_sink_event);
  gst_pad_add_probe(self->parent.sinkpad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, explain_oversized_caps, self,
                    nullptr);
}

}  // namespace

GType register_element_type(const ElementDescription& description) {
  static const GType base =
      g_type_register_static_simple(GST_TYPE_BASE_TRANSFORM, "GstGpuFilter", sizeof(Class), init_base_class,
                                    sizeof(Instance), nullptr, G_TYPE_FLAG_ABSTRACT);
  GTypeInfo info{};
  info.class_size = sizeof(Class);
  info.class_init = init_class;
  info.class_data = &description;
  info.instance_size = sizeof(Instance);
  info.instance_init = init_instance;
  return g_type_register_static(base, description.type_name, &info, GTypeFlags{});
}

}  // namespace gpufilters
