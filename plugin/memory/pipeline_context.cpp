#include "memory/pipeline_context.hpp"

namespace gpufilters {

Ref<GstContext> ask_for_context(GstPad* pad, const char* type) {
  const Ref<GstQuery> query(gst_query_new_context(type));
  GstContext* answer = nullptr;
  if (gst_pad_peer_query(pad, query.get())) gst_query_parse_context(query.get(), &answer);
  return share(answer);
}

Ref<GstContext> find_context(GstElement* element, const char* type) {
  if (GstContext* given = gst_element_get_context(element, type)) return Ref<GstContext>(given);
  std::pair<const char*, Ref<GstContext>> search(type, nullptr);
  const auto ask = [](GstElement*, GstPad* pad, gpointer data) -> gboolean {
    auto& [wanted, answer] = *static_cast<decltype(search)*>(data);
    if (!answer) answer = ask_for_context(pad, wanted);
    return !answer;
  };
  gst_element_foreach_src_pad(element, ask, &search);
  gst_element_foreach_sink_pad(element, ask, &search);
  if (search.second) return std::move(search.second);
  gst_element_post_message(element, gst_message_new_need_context(GST_OBJECT(element), type));
  return Ref<GstContext>(gst_element_get_context(element, type));
}

Ref<GstObject> object_in(const Ref<GstContext>& context, const char* field) {
  const GValue* value =
      context ? gst_structure_get_value(gst_context_get_structure(context.get()), field) : nullptr;
  return value != nullptr && G_VALUE_HOLDS_OBJECT(value) ? share(GST_OBJECT(g_value_get_object(value)))
                                                         : nullptr;
}

bool asks_for_context(GstQuery* query, const char* type) {
  const gchar* asked = nullptr;
  return gst_query_parse_context_type(query, &asked) && g_strcmp0(asked, type) == 0;
}

}  // namespace gpufilters
