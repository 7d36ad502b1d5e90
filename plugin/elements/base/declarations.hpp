#pragma once

#include "elements/base/live_settings.hpp"

namespace gpufilters {

/// Declares the properties of a structure of settings.
template <typename Settings>
struct Declarations {
  /// A property for one field, whose default it has. It is controllable unless it is a list or a string.
  /// `field` is a member pointer, or a function that gives a reference; `limits` are those of make_spec.
  template <typename Field, typename... Limits>
  static Property setting(Label label, Field field, Limits... limits) {
    const Settings defaults{};
    const auto& initial = std::invoke(field, defaults);
    return {make_spec(label,
                      std::is_scalar_v<std::remove_reference_t<decltype(initial)>> ? kControllable : kAnyTime,
                      initial, limits...),
            [field, label](std::any& settings, const GValue* value) {
              from_value(value, std::invoke(field, typed(settings)), label.name);
            },
            [field](const std::any& settings, const std::any&, GValue* value) {
              to_value(value, std::invoke(field, typed(settings)));
            }};
  }

  /// `property`, after whose setter `check` sees the settings. It may change them, or throw IgnoredValue.
  static Property checked(Property property, std::function<void(Settings&)> check) {
    property.set = [set = property.set, check = std::move(check)](std::any& settings, const GValue* value) {
      set(settings, value);
      check(typed(settings));
    };
    return property;
  }

  /// `property`, whose value is first given to `read`: see Property::read.
  static Property read_first(Property property, Change (*read)(const std::string& value, bool is_running)) {
    property.read = [read](const GValue* value, bool is_running) {
      std::string text;
      from_value(value, text);
      return read(text, is_running);
    };
    return property;
  }

  /// A read-only property: `field` of the latest findings, or before the first frame, of
  /// `expected(settings)`.
  template <typename Expected, typename Field, typename... Limits>
  static Property reading(Label label, Expected expected, Field field, Limits... limits) {
    using Found = std::remove_cvref_t<std::invoke_result_t<Expected, const Settings&>>;
    using Value = std::remove_cvref_t<std::invoke_result_t<Field, const Found&>>;
    return {make_spec(label, kReadOnly, Value{}, limits...), nullptr,
            [=](const std::any& settings, const std::any& findings, GValue* value) {
              const Found found = findings.has_value() ? std::any_cast<Found>(findings)
                                                       : std::invoke(expected, typed(settings));
              to_value(value, std::invoke(field, found));
            }};
  }

  static Settings& typed(std::any& settings) { return std::any_cast<Settings&>(settings); }
  static const Settings& typed(const std::any& settings) { return std::any_cast<const Settings&>(settings); }
};

}  // namespace gpufilters
