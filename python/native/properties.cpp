#include "properties.hpp"

#include <deque>
#include <stdexcept>

#include "memory/gst_ref.hpp"

namespace gpufilters::python {
namespace {

Ref<GstElement> find_element(GstBin* bin, const std::string& name) {
  if (GstElement* named = gst_bin_get_by_name(bin, name.c_str())) return Ref<GstElement>(named);
  g_autoptr(GstIterator) of_kind = gst_bin_iterate_all_by_element_factory_name(bin, name.c_str());
  g_auto(GValue) first = G_VALUE_INIT;
  g_auto(GValue) second = G_VALUE_INIT;
  if (gst_iterator_next(of_kind, &first) == GST_ITERATOR_OK &&
      gst_iterator_next(of_kind, &second) != GST_ITERATOR_OK)
    return share(GST_ELEMENT(g_value_get_object(&first)));
  throw std::invalid_argument("No one element is called " + name + ". Put name=" + name +
                              " after it in the description.");
}

[[noreturn]] void refuse(GstElement* element, const std::string& problem) {
  const std::string kind = GST_OBJECT_NAME(gst_element_get_factory(element));
  throw std::invalid_argument(kind + problem + ". gst-inspect-1.0 " + kind + " lists its properties.");
}

GParamSpec* find_property(GstElement* element, const std::string& name, GParamFlags access) {
  GParamSpec* spec = g_object_class_find_property(G_OBJECT_GET_CLASS(element), name.c_str());
  if (spec != nullptr && (spec->flags & access) != 0) return spec;
  refuse(element,
         std::string(" has nothing to ") + (access == G_PARAM_WRITABLE ? "set" : "get") + " called " + name);
}

struct Change {
  Change(GstElement* element, const std::string& property, const std::optional<std::string>& text)
      : spec(find_property(element, property, G_PARAM_WRITABLE)) {
    g_value_init(&value, spec->value_type);
    if (!text) {
      g_param_value_set_default(spec, &value);
    } else if (G_VALUE_HOLDS_STRING(&value)) {
      g_value_set_string(&value, text->c_str());
    } else if (!gst_value_deserialize_with_pspec(&value, text->c_str(), spec) ||
               g_param_value_validate(spec, &value)) {
      g_value_unset(&value);
      refuse(element, "'s " + property + " cannot be " + *text);
    }
  }
  Change(const Change&) = delete;
  Change& operator=(const Change&) = delete;
  ~Change() { g_value_unset(&value); }

  GParamSpec* spec;
  GValue value = G_VALUE_INIT;
};

}  // namespace

void set_properties(GstBin* bin, const std::string& name, const Settings& settings) {
  const Ref<GstElement> element = find_element(bin, name);
  std::deque<Change> changes;
  for (const auto& [property, text] : settings) changes.emplace_back(element.get(), property, text);
  for (const Change& change : changes)
    g_object_set_property(G_OBJECT(element.get()), change.spec->name, &change.value);
}

Reading get_property(GstBin* bin, const std::string& name, const std::string& property) {
  const Ref<GstElement> element = find_element(bin, name);
  const GType type = find_property(element.get(), property, G_PARAM_READABLE)->value_type;
  const bool is_whole =
      type == G_TYPE_INT || type == G_TYPE_UINT || type == G_TYPE_INT64 || type == G_TYPE_UINT64;
  g_auto(GValue) value = G_VALUE_INIT;
  g_value_init(&value, is_whole ? G_TYPE_INT64 : type == G_TYPE_FLOAT ? G_TYPE_DOUBLE : type);
  g_object_get_property(G_OBJECT(element.get()), property.c_str(), &value);
  if (is_whole) return std::int64_t{g_value_get_int64(&value)};
  if (G_VALUE_HOLDS_DOUBLE(&value)) return g_value_get_double(&value);
  if (G_VALUE_HOLDS_BOOLEAN(&value)) return g_value_get_boolean(&value) != FALSE;
  const Ref<char> text(G_VALUE_HOLDS_STRING(&value) ? g_value_dup_string(&value)
                       : GST_VALUE_HOLDS_STRUCTURE(&value)
                           ? gst_structure_to_string(gst_value_get_structure(&value))
                           : gst_value_serialize(&value));
  return text ? Reading(std::string(text.get())) : Reading();
}

}  // namespace gpufilters::python
