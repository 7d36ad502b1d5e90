#include "properties.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <stdexcept>

#include "memory/consumer.hpp"
#include "memory/gst_ref.hpp"
#include "news.hpp"

namespace gpufilters::python {
namespace {

Ref<GstElement> find_element(GstBin* bin, const std::string& name) {
  if (GstElement* named = gst_bin_get_by_name(bin, name.c_str())) return Ref<GstElement>(named);
  g_autoptr(GstIterator) of_kind = gst_bin_iterate_all_by_element_factory_name(bin, name.c_str());
  std::vector<Ref<GstElement>> users;  // Not those that the package has added.
  const auto add = [](const GValue* item, gpointer data) {
    auto* element = GST_ELEMENT(g_value_get_object(item));
    if (!g_str_has_prefix(GST_OBJECT_NAME(element), "gpufilters-"))
      static_cast<decltype(users)*>(data)->push_back(share(element));
  };
  gst_iterator_foreach(of_kind, add, &users);
  if (users.size() == 1) return std::move(users[0]);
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

/// Such as ", but only -1 to 32". Empty unless it is a number.
std::string range_of(const GParamSpec* spec) {
  const auto text = [](const auto* typed) {
    return std::string(
        Ref<char>(g_strdup_printf(", but only %.10g to %.10g", 1.0 * typed->minimum, 1.0 * typed->maximum))
            .get());
  };
  if (G_IS_PARAM_SPEC_DOUBLE(spec)) return text(G_PARAM_SPEC_DOUBLE(spec));
  if (G_IS_PARAM_SPEC_INT(spec)) return text(G_PARAM_SPEC_INT(spec));
  return G_IS_PARAM_SPEC_UINT(spec) ? text(G_PARAM_SPEC_UINT(spec)) : "";
}

Ref<GstElement> new_element(GstElementFactory* factory) {
  return Ref<GstElement>(GST_ELEMENT(gst_object_ref_sink(gst_element_factory_create(factory, nullptr))));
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
      refuse(element, "'s " + property + " cannot be " + *text + range_of(spec));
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
  const auto apply = [&changes](GstElement* to, const auto& is_due) {
    for (const Change& change : changes) {
      if (is_due(change.spec->value_type))
        g_object_set_property(G_OBJECT(to), change.spec->name, &change.value);
    }
  };
  const auto is_list = [](GType type) { return type == GST_TYPE_ARRAY; };
  const auto is_text = [](GType type) { return type == G_TYPE_STRING; };
  if (!is_our_element(element.get())) return apply(element.get(), [](GType) { return true; });

  // Our elements ignore a wrong list or a bad file with a warning. A stand-in tries the lists, and files go
  // first.
  if (std::ranges::any_of(changes, is_list, [](const Change& change) { return change.spec->value_type; })) {
    const Ref<GstElement> stand_in = new_element(gst_element_get_factory(element.get()));
    const Ref<GstBus> bus(gst_bus_new());
    gst_element_set_bus(stand_in.get(), bus.get());
    const std::shared_ptr<News> heard = News::of(stand_in.get());
    gst_object_set_name(GST_OBJECT(stand_in.get()), name.c_str());
    apply(stand_in.get(), is_list);
    for (const std::string& warning : heard->take_warnings()) throw std::invalid_argument(warning);
  }
  if (const std::string warning = News::warning_during([&] { apply(element.get(), is_text); });
      !warning.empty())
    throw std::invalid_argument(warning);
  apply(element.get(), std::not_fn(is_text));
}

void check_range(const std::string& kind, const std::string& property, const std::string& text) {
  const Ref<GstElementFactory> factory(gst_element_factory_find(kind.c_str()));
  if (!factory) return;
  const Ref<GstElement> element = new_element(factory.get());
  const GParamSpec* spec = g_object_class_find_property(G_OBJECT_GET_CLASS(element.get()), property.c_str());
  if (spec != nullptr && !range_of(spec).empty()) static_cast<void>(Change(element.get(), property, text));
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
