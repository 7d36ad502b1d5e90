#include "elements/base/properties.hpp"

#include <cmath>
#include <mutex>
#include <utility>

#include "elements/base/live_settings.hpp"

namespace gpufilters {
namespace {

/// As GstParamSpecArray, but that would refuse a row, or an int among doubles, before `numbers_in` saw it.
GType list_spec_type() {
  constexpr const char* kName = "GstGpuFiltersParamList";
  const auto init_class = [](gpointer klass, gpointer) {
    G_PARAM_SPEC_CLASS(klass)->value_validate = nullptr;
    G_PARAM_SPEC_CLASS(klass)->values_cmp = [](GParamSpec*, const GValue* one, const GValue* other) {
      return gst_value_compare(one, other);
    };
  };
  static const GType type =
      g_type_from_name(kName) != 0
          ? g_type_from_name(kName)
          : g_type_register_static_simple(GST_TYPE_PARAM_ARRAY_LIST, kName, sizeof(GParamSpecClass),
                                          init_class, sizeof(GstParamSpecArray), nullptr, {});
  return type;
}

/// GStreamer's parser reads numbers as the entry's type, and takes the entry for a list's spec wherever it
/// meets a row. So it is one, of itself.
GParamSpec* make_list_spec(Label label, int flags, GType number) {
  const auto make = [&] {
    return static_cast<GstParamSpecArray*>(g_param_spec_internal(
        list_spec_type(), label.name, label.nick, label.blurb, static_cast<GParamFlags>(flags)));
  };
  GstParamSpecArray* list = make();
  GstParamSpecArray* entry = make();
  G_PARAM_SPEC(entry)->value_type = number;
  list->element_spec = entry->element_spec = g_param_spec_ref_sink(G_PARAM_SPEC(entry));
  return G_PARAM_SPEC(list);
}

/// Row by row, to any depth.
std::vector<double> numbers_in(const GValue* list, const std::string& name) {
  std::vector<const GValue*> entries = {list};
  while (!entries.empty() && GST_VALUE_HOLDS_ARRAY(entries.front())) {
    const guint length = gst_value_array_get_size(entries.front());
    for (const GValue* row : std::exchange(entries, {})) {
      if (!GST_VALUE_HOLDS_ARRAY(row) || gst_value_array_get_size(row) != length)
        throw IgnoredValue(name + " has rows of different lengths, and is ignored.");
      for (guint i = 0; i < length; ++i) entries.push_back(gst_value_array_get_value(row, i));
    }
  }
  std::vector<double> numbers;
  for (const GValue* entry : entries) {
    GValue number = G_VALUE_INIT;
    if (!g_value_transform(entry, g_value_init(&number, G_TYPE_DOUBLE)))
      throw IgnoredValue(name + " has a " + G_VALUE_TYPE_NAME(entry) +
                         " in place of a number, and is ignored.");
    if (!std::isfinite(numbers.emplace_back(g_value_get_double(&number))))
      throw IgnoredValue(name + " has a number that is not finite, and is ignored.");
  }
  return numbers;
}

}  // namespace

GType enum_type(const char* name, std::vector<GEnumValue> values) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (const GType known = g_type_from_name(name)) return known;
  values.push_back({});
  // A static type keeps its values for ever.
  return g_enum_register_static(
      name, static_cast<GEnumValue*>(g_memdup2(values.data(), values.size() * sizeof(GEnumValue))));
}

GParamSpec* make_spec(Label label, int flags, bool initial) {
  return g_param_spec_boolean(label.name, label.nick, label.blurb, initial, static_cast<GParamFlags>(flags));
}

GParamSpec* make_spec(Label label, int flags, int initial, int least, int most) {
  return g_param_spec_int(label.name, label.nick, label.blurb, least, most, initial,
                          static_cast<GParamFlags>(flags));
}

GParamSpec* make_spec(Label label, int flags, double initial, double least, double most) {
  return g_param_spec_double(label.name, label.nick, label.blurb, least, most, initial,
                             static_cast<GParamFlags>(flags));
}

GParamSpec* make_spec(Label label, int flags, std::uint32_t initial) {
  return g_param_spec_uint(label.name, label.nick, label.blurb, 0, G_MAXUINT32, initial,
                           static_cast<GParamFlags>(flags));
}

GParamSpec* make_spec(Label label, int flags, std::uint64_t initial) {
  return g_param_spec_uint64(label.name, label.nick, label.blurb, 0, G_MAXUINT64, initial,
                             static_cast<GParamFlags>(flags));
}

GParamSpec* make_spec(Label label, int flags, const std::string& initial) {
  return g_param_spec_string(label.name, label.nick, label.blurb, initial.empty() ? nullptr : initial.c_str(),
                             static_cast<GParamFlags>(flags));
}

GParamSpec* make_spec(Label label, int flags, const std::vector<double>& /*initial*/) {
  return make_list_spec(label, flags, G_TYPE_DOUBLE);
}

GParamSpec* make_spec(Label label, int flags, const std::vector<int>& /*initial*/) {
  return make_list_spec(label, flags, G_TYPE_INT);
}

void from_value(const GValue* value, std::vector<double>& field, const char* name) {
  field = numbers_in(value, name);
}

void from_value(const GValue* value, std::vector<int>& field, const char* name) {
  const std::vector<double> numbers = numbers_in(value, name);
  for (const double number : numbers) {
    if (number != std::trunc(number) || number < G_MININT || number > G_MAXINT)
      throw IgnoredValue(std::string(name) +
                         " has a number that is not whole, or too large, and is ignored.");
  }
  field.assign(numbers.begin(), numbers.end());
}

}  // namespace gpufilters
