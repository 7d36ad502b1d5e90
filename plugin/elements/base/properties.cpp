#include "elements/base/properties.hpp"

#include <mutex>

namespace gpufilters {
namespace {

constexpr Label kEntry{"number", "Number", "One of the list's numbers"};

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
  return gst_param_spec_array(label.name, label.nick, label.blurb,
                              make_spec(kEntry, kAnyTime, 0.0, -G_MAXDOUBLE, G_MAXDOUBLE),
                              static_cast<GParamFlags>(flags));
}

GParamSpec* make_spec(Label label, int flags, const std::vector<int>& /*initial*/) {
  return gst_param_spec_array(label.name, label.nick, label.blurb,
                              make_spec(kEntry, kAnyTime, 0, G_MININT, G_MAXINT),
                              static_cast<GParamFlags>(flags));
}

}  // namespace gpufilters
