// The GObject types: thin GstBaseTransforms that hand everything to an Element and its Stream.
#include <gst/base/gstbasetransform.h>

#include "elements/base/element.hpp"
#include "elements/base/neighbours.hpp"
#include "elements/base/stream.hpp"

namespace gpufilters {
namespace {

struct Instance {
  GstBaseTransform parent;
  Element* element;
};

struct Class {
  GstBaseTransformClass parent;
  const ElementDescription* description;
  const Properties* properties;
};

Element& element_of(gpointer instance) { return *static_cast<Instance*>(instance)->element; }
const ElementDescription& description_of(gpointer instance) {
  return *reinterpret_cast<Class*>(G_OBJECT_GET_CLASS(instance))->description;
}
/// Null while the element is stopped.
std::shared_ptr<Stream> stream_of(gpointer instance) {
  return std::static_pointer_cast<Stream>(element_of(instance).host());
}
GstBaseTransformClass* parent_class() {
  return GST_BASE_TRANSFORM_CLASS(g_type_class_peek(GST_TYPE_BASE_TRANSFORM));
}

template <typename Action>
gboolean attempt(gpointer instance, Action action) noexcept {
  return element_of(instance).attempt(action);
}

/// As attempt, for the callbacks that hold the stream lock. False too if the element is stopped.
template <typename Action>
gboolean in_stream(gpointer instance, Action action) noexcept {
  const std::shared_ptr<Stream> stream = stream_of(instance);
  return stream && attempt(instance, [&](Element&) { action(*stream); });
}

/// A property's id is its place in the list, from 1.
template <typename Rows>
void install(gpointer klass, const Rows& rows) {
  guint id = 0;
  for (const auto& row : rows) g_object_class_install_property(G_OBJECT_CLASS(klass), ++id, row.spec);
}

const std::vector<CommonProperty>& common_properties() {
  static const auto* const all = new std::vector(Element::common_properties());  // Classes live for ever.
  return *all;
}

const Property& property_of(GParamSpec* spec, guint id) {
  return static_cast<Class*>(g_type_class_peek(spec->owner_type))->properties->at(id - 1);
}

Snapshot settings_for_caps(GstBaseTransform* self) {
  const std::shared_ptr<Stream> stream = stream_of(self);
  return stream ? stream->negotiator().settings_for_caps() : element_of(self).requested_settings();
}

CapsRules caps_rules(GstBaseTransform* self, const Snapshot& settings) {
  const ElementDescription& description = description_of(self);
  return {description.motion_of(*settings), element_of(self).memory_kinds(), description.intake};
}

Ref<GstCaps> answer_caps_query(GstBaseTransform* self, GstPadDirection direction, GstCaps* filter) {
  constexpr int kMostTries = 4;
  for (int tries = 1;; ++tries) {
    const Snapshot settings = settings_for_caps(self);
    CapsRules rules = caps_rules(self, settings);
    rules.asks_for_size = rules.motion.is_sized_downstream() && !has_compositor_before(self->sinkpad);
    rules.refuses_oversize = gst_pad_has_current_caps(self->srcpad);
    Ref<GstCaps> answer =
        query_caps(direction, direction == GST_PAD_SINK ? self->srcpad : self->sinkpad, filter, rules);
    // A neighbour's answer may go with newer settings of ours than the question did.
    if (!gst_caps_is_empty(answer.get()) || settings == settings_for_caps(self) || tries == kMostTries)
      return answer;
  }
}

/// Queries are answered elsewhere, so the base class asks this only for the output of a fixed input.
GstCaps* on_transform_caps(GstBaseTransform* self, GstPadDirection /*direction*/, GstCaps* input,
                           GstCaps* /*filter*/) {
  Ref<GstCaps> chosen(gst_caps_new_empty());
  in_stream(self, [&](Stream& stream) { chosen = stream.negotiator().choose_caps(input); });
  return chosen.release();
}

gboolean on_accept_caps(GstBaseTransform* self, GstPadDirection direction, GstCaps* caps) {
  bool accepted = false;
  attempt(self, [&](Element&) {
    accepted = accepts_caps(caps, direction, caps_rules(self, settings_for_caps(self)));
  });
  return accepted;
}

gboolean on_decide_allocation(GstBaseTransform* self, GstQuery* query) {
  const gboolean decided = in_stream(self, [&](Stream& stream) { stream.decide_allocation(query); });
  // The element has its own pool, so the base class is left none to start and stop.
  while (gst_query_get_n_allocation_pools(query) > 0) gst_query_remove_nth_allocation_pool(query, 0);
  return decided;
}

gboolean on_propose_allocation(GstBaseTransform* self, GstQuery* /*decided*/, GstQuery* query) {
  const BesideCaptures exemption;
  try {
    stream_of(self)->propose_allocation(query);
    return TRUE;
  } catch (const std::exception&) {
    return FALSE;  // Upstream then allocates for itself.
  }
}

gboolean on_query(GstBaseTransform* self, GstPadDirection direction, GstQuery* query) {
  const GstQueryType type = GST_QUERY_TYPE(query);
  if (type == GST_QUERY_CAPS) {
    GstCaps* filter = nullptr;
    gst_query_parse_caps(query, &filter);
    const bool takes_raw = direction == GST_PAD_SINK && description_of(self).intake != Intake::Bayer;
    return attempt(self, [&](Element& element) {
      Ref<GstCaps> answer = answer_caps_query(self, direction, filter);
      // A link that fails says nothing of formats. So it may be made, and upstream's first question gets the
      // error.
      if (takes_raw && filter == nullptr && !gst_caps_is_empty(answer.get()) && is_unfed(self->sinkpad))
        answer.reset(gst_caps_merge(answer.release(), lacking_caps().release()));
      if (direction == GST_PAD_SRC && gst_caps_is_empty(answer.get()) && !element.host() &&
          !lacking_format_of(Ref<GstCaps>(gst_pad_peer_query_caps(self->sinkpad, nullptr)).get()).empty())
        answer = filter != nullptr ? share(filter) : template_caps(Intake::Output);
      if (takes_raw && filter != nullptr && element.host()) element.refuse_lacking_format(filter);
      gst_query_set_caps_result(query, answer.get());
    });
  }
  if (const auto stream = type == GST_QUERY_CONTEXT ? stream_of(self) : nullptr) {
    if (stream->answer_context_query(query)) return TRUE;
  }
  const bool drains = direction == GST_PAD_SINK && (type == GST_QUERY_DRAIN || type == GST_QUERY_ALLOCATION);
  if (drains && !in_stream(self, [](Stream& stream) { stream.flight().drain(); })) return FALSE;
  if (!parent_class()->query(self, direction, query)) return FALSE;
  if (const auto stream = type == GST_QUERY_LATENCY ? stream_of(self) : nullptr) stream->add_latency(query);
  return TRUE;
}

/// The pad's own handler. The base class's can only fail, so an event that came during a stop or a flush
/// would become an error at the source.
GstFlowReturn on_sink_event(GstPad* /*pad*/, GstObject* parent, GstEvent* owned) {
  GstBaseTransform* self = GST_BASE_TRANSFORM_CAST(parent);
  Ref<GstEvent> event(owned);
  Element& element = element_of(self);
  const bool is_serialized = GST_EVENT_IS_SERIALIZED(owned);
  if (is_serialized && !element.host()) return GST_FLOW_FLUSHING;
  if (GST_EVENT_TYPE(owned) == GST_EVENT_FLUSH_START) element.reporter()->begin_flush();
  const bool is_caps = GST_EVENT_TYPE(owned) == GST_EVENT_CAPS;
  const bool handled = !is_serialized || in_stream(self, [&](Stream& stream) {
    event = stream.on_event(std::move(event), [&] { element.post_stats(); });
  });
  if (handled && (!event || parent_class()->sink_event(self, event.release()))) return GST_FLOW_OK;
  GST_OBJECT_LOCK(self->srcpad);
  const bool is_flushing = GST_PAD_IS_FLUSHING(self->srcpad);
  GST_OBJECT_UNLOCK(self->srcpad);
  return is_flushing ? GST_FLOW_FLUSHING : is_caps ? GST_FLOW_NOT_NEGOTIATED : GST_FLOW_ERROR;
}

gboolean on_src_event(GstBaseTransform* self, GstEvent* event) {
  const auto stream = GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION ? stream_of(self) : nullptr;
  if (stream) event = stream->map_navigation(event);
  return parent_class()->src_event(self, event);
}

GstFlowReturn on_generate_output(GstBaseTransform* self, GstBuffer** output) {
  Ref<GstBuffer> input(std::exchange(self->queued_buf, nullptr));
  if (const auto stream = input ? nullptr : stream_of(self); !input && !(stream && stream->has_turns()))
    return GST_FLOW_OK;
  const std::shared_ptr<Reporter> reporter = element_of(self).reporter();
  if (!reporter->has_lasting_failure() &&
      in_stream(self, [&](Stream& stream) { *output = stream.next_output(std::move(input)).release(); })) {
    return GST_FLOW_OK;
  }
  reporter->settle();
  return GST_FLOW_ERROR;
}

void init_base_class(gpointer klass, gpointer /*data*/) {
  G_OBJECT_CLASS(klass)->set_property = [](GObject* self, guint id, const GValue* value, GParamSpec*) {
    attempt(self, [&](Element& element) { common_properties().at(id - 1).set(element, value); });
  };
  G_OBJECT_CLASS(klass)->get_property = [](GObject* self, guint id, GValue* value, GParamSpec*) {
    attempt(self, [&](Element& element) { common_properties().at(id - 1).get(element, value); });
  };
  install(klass, common_properties());
  G_OBJECT_CLASS(klass)->finalize = [](GObject* self) {
    delete &element_of(self);
    G_OBJECT_CLASS(parent_class())->finalize(self);
  };

  GstBaseTransformClass* transform = GST_BASE_TRANSFORM_CLASS(klass);
  transform->start = [](GstBaseTransform* self) {
    return attempt(self, [self](Element& element) {
      element.start([self](const Host::Setup& setup) {
        return std::make_shared<Stream>(setup, description_of(self),
                                        Stream::Pads{self->sinkpad, self->srcpad, self->segment});
      });
    });
  };
  transform->stop = [](GstBaseTransform* self) { return attempt(self, &Element::stop); };
  transform->transform_caps = on_transform_caps;
  transform->fixate_caps = nullptr;
  transform->accept_caps = on_accept_caps;
  transform->set_caps = [](GstBaseTransform* self, GstCaps* input, GstCaps* output) {
    return in_stream(self, [&](Stream& stream) { stream.negotiator().set_caps(input, output); });
  };
  transform->decide_allocation = on_decide_allocation;
  transform->propose_allocation = on_propose_allocation;
  transform->query = on_query;
  transform->src_event = on_src_event;
  transform->before_transform = [](GstBaseTransform* self, GstBuffer* buffer) {
    in_stream(self, [&](Stream& stream) { stream.before_frame(buffer); });
  };
  transform->generate_output = on_generate_output;
  // Never called, but without it the base class passes everything through and skips the allocation query.
  transform->transform = [](GstBaseTransform*, GstBuffer*, GstBuffer*) { return GST_FLOW_NOT_SUPPORTED; };
}

void add_pad_template(gpointer klass, const char* name, GstPadDirection direction, Intake intake) {
  const Ref<GstCaps> caps = template_caps(intake);
  GST_MINI_OBJECT_FLAG_SET(caps.get(), GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template(GST_ELEMENT_CLASS(klass),
                                     gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps.get()));
}

void init_class(gpointer klass, gpointer data) {
  const auto* description = static_cast<const ElementDescription*>(data);
  static_cast<Class*>(klass)->description = description;
  static_cast<Class*>(klass)->properties = new Properties(description->properties());
  G_OBJECT_CLASS(klass)->set_property = [](GObject* self, guint id, const GValue* value, GParamSpec* spec) {
    attempt(self, [&](Element& element) { element.set(property_of(spec, id), value); });
  };
  G_OBJECT_CLASS(klass)->get_property = [](GObject* self, guint id, GValue* value, GParamSpec* spec) {
    attempt(self, [&](Element& element) { element.get(property_of(spec, id), value); });
  };
  install(klass, *static_cast<Class*>(klass)->properties);
  add_pad_template(klass, "sink", GST_PAD_SINK, description->intake);
  add_pad_template(klass, "src", GST_PAD_SRC, Intake::Output);
  const ElementNames& names = description->names;
  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), names.long_name, names.classification,
                                        names.summary, "The gst-gpufilters authors");
}

void init_instance(GTypeInstance* instance, gpointer klass) {
  auto* self = reinterpret_cast<Instance*>(instance);
  const auto* kind = static_cast<Class*>(klass);
  self->element = new Element(GST_ELEMENT_CAST(self), self->parent.sinkpad, *kind->properties,
                              kind->description->defaults());
  gst_base_transform_set_qos_enabled(&self->parent, TRUE);
  gst_pad_set_event_full_function(self->parent.sinkpad, on_sink_event);
  self->element->explain_refusals(self->parent.sinkpad);
}

}  // namespace

GType register_element_type(const ElementDescription& description) {
  static const GType base =
      g_type_register_static_simple(GST_TYPE_BASE_TRANSFORM, "GstGpuFilter", sizeof(Class), init_base_class,
                                    sizeof(Instance), nullptr, G_TYPE_FLAG_ABSTRACT);
  GTypeInfo info{};
  info.class_size = sizeof(Class);
  info.class_init = init_class;
  info.class_data = new ElementDescription(description);  // Types live for ever.
  info.instance_size = sizeof(Instance);
  info.instance_init = init_instance;
  return g_type_register_static(base, description.names.type_name, &info, GTypeFlags{});
}

}  // namespace gpufilters
