// Between C++ values and GObject's properties.
#pragma once

#include <gst/gst.h>

#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace gpufilters {

struct Label {
  const char* name;
  const char* nick;
  const char* blurb;
};

inline constexpr int kReadOnly = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
inline constexpr int kUpToReady = kReadOnly | G_PARAM_WRITABLE | GST_PARAM_MUTABLE_READY;
inline constexpr int kAnyTime = kReadOnly | G_PARAM_WRITABLE | GST_PARAM_MUTABLE_PLAYING;
inline constexpr int kControllable = kAnyTime | GST_PARAM_CONTROLLABLE;

template <typename Enum>
struct Choice {
  Enum value;
  const char* nick;
  const char* description;
};

/// Registers a GEnum the first time that it is asked for.
GType enum_type(const char* name, std::vector<GEnumValue> values);

template <typename Enum>
GType enum_type(const char* name, std::initializer_list<Choice<Enum>> choices) {
  std::vector<GEnumValue> values;
  for (const Choice<Enum>& choice : choices)
    values.push_back({static_cast<gint>(choice.value), choice.description, choice.nick});
  return enum_type(name, std::move(values));
}

GParamSpec* make_spec(Label label, int flags, bool initial);
GParamSpec* make_spec(Label label, int flags, int initial, int least, int most);
GParamSpec* make_spec(Label label, int flags, double initial, double least, double most);
GParamSpec* make_spec(Label label, int flags, std::uint32_t initial);
GParamSpec* make_spec(Label label, int flags, std::uint64_t initial);
GParamSpec* make_spec(Label label, int flags, const std::string& initial);

/// An empty GstValueArray of finite doubles, or of ints.
GParamSpec* make_spec(Label label, int flags, const std::vector<double>& initial);
GParamSpec* make_spec(Label label, int flags, const std::vector<int>& initial);

template <typename Enum>
requires std::is_enum_v<Enum> GParamSpec* make_spec(Label label, int flags, Enum initial, GType type) {
  return g_param_spec_enum(label.name, label.nick, label.blurb, type, static_cast<gint>(initial),
                           static_cast<GParamFlags>(flags));
}

inline void from_value(const GValue* value, bool& field) { field = g_value_get_boolean(value) != FALSE; }
inline void from_value(const GValue* value, int& field) { field = g_value_get_int(value); }
inline void from_value(const GValue* value, double& field) { field = g_value_get_double(value); }
inline void from_value(const GValue* value, std::uint32_t& field) { field = g_value_get_uint(value); }
inline void from_value(const GValue* value, std::uint64_t& field) { field = g_value_get_uint64(value); }
template <typename Enum>
requires std::is_enum_v<Enum>
void from_value(const GValue* value, Enum& field) { field = static_cast<Enum>(g_value_get_enum(value)); }

inline void from_value(const GValue* value, std::string& field) {
  const char* text = g_value_get_string(value);
  field = text == nullptr ? "" : text;
}

/// A list may come in rows, and as any type of number. Otherwise these throw IgnoredValue, with its `name`.
void from_value(const GValue* value, std::vector<double>& field, const char* name);
void from_value(const GValue* value, std::vector<int>& field, const char* name);
template <typename Field>
void from_value(const GValue* value, Field& field, const char* /*name*/) {
  from_value(value, field);
}

inline void to_value(GValue* value, bool field) { g_value_set_boolean(value, field); }
inline void to_value(GValue* value, int field) { g_value_set_int(value, field); }
inline void to_value(GValue* value, double field) { g_value_set_double(value, field); }
inline void to_value(GValue* value, std::uint32_t field) { g_value_set_uint(value, field); }
inline void to_value(GValue* value, std::uint64_t field) { g_value_set_uint64(value, field); }
/// An empty string is NULL.
inline void to_value(GValue* value, const std::string& field) {
  g_value_set_string(value, field.empty() ? nullptr : field.c_str());
}
template <typename Enum>
requires std::is_enum_v<Enum>
void to_value(GValue* value, Enum field) { g_value_set_enum(value, static_cast<gint>(field)); }

template <typename Number>
void to_value(GValue* value, const std::vector<Number>& field) {
  for (const Number number : field) {
    GValue entry = G_VALUE_INIT;
    to_value(g_value_init(&entry, std::is_same_v<Number, int> ? G_TYPE_INT : G_TYPE_DOUBLE), number);
    gst_value_array_append_and_take_value(value, &entry);
  }
}

}  // namespace gpufilters
