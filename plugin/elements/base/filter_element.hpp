#pragma once

#include <optional>
#include <utility>

#include "elements/base/worker.hpp"
#include "filters/common/prepared.hpp"

namespace gpufilters {

static_assert(Readback<int>::kSlots > kFramesInFlight, "A result must last until its frame has landed.");

/// The worker around one filter class. `ElementSettings` is the filter's Settings, or derives from them. An
/// element derives from this, adds `properties()`, and hides the other static functions if it moves pixels.
template <typename Filter, typename ElementSettings = typename Filter::Settings>
class FilterElement : public Worker {
 public:
  using Settings = ElementSettings;
  using Completion = Transaction::Completion;

  explicit FilterElement(Host& running) : prepared_(running.engine()), host(running) {}

  static Motion motion_of(const Settings& /*settings*/) { return {}; }
  static void copy_motion(const Settings& /*from*/, Settings& /*to*/) {}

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

 private:
  Prepared<Filter> prepared_;

 protected:
  virtual Plan plan(const Settings& settings, const Arrival& /*frame*/) {
    return {.work = running(settings)};
  }

  /// The work of running the filter. `then` follows, and gives the frame's completion.
  Transaction::Work running(const Settings& settings, std::function<Completion()> then = {}) {
    return [this, &settings, then = std::move(then)](const Frame& source, const Frame* target) {
      filter.run(source, *target, settings);
      return then ? then() : nullptr;
    };
  }

  Host& host;
  Filter& filter = prepared_.filter;

 private:
  void prepare(const std::any& settings, const FrameInfo& input, const FrameInfo& output) final {
    prepared_.prepare(input, output, typed(settings));
  }
  void expect_conversion(const Format& from) final {
    if constexpr (requires { filter.converter(); }) filter.converter().build(from);
  }
  Plan plan_frame(const std::any& settings, const Arrival& frame) final {
    Plan planned = plan(typed(settings), frame);
    planned.work = [this, work = std::move(planned.work)](const Frame& source, const Frame* target) {
      Completion completion;
      prepared_.with_frames(source, target,
                            [&](const Frame& from, const Frame* to) { completion = work(from, to); });
      return completion;
    };
    return planned;
  }
};

/// Makes the completions that publish what each frame has found.
template <typename T>
class Findings {
 public:
  explicit Findings(Host& host) : host_(host) {}

  /// A value that the host knows. It costs nothing while it stays the same.
  Transaction::Completion known(const T& value) {
    if (std::exchange(known_, value) == value) return nullptr;
    return [&host = host_, value] { host.publish(value); };
  }

  /// One that `read` gives once the frame is done.
  Transaction::Completion fetched(std::function<T()> read) {
    known_.reset();
    return [&host = host_, read = std::move(read)] { host.publish(read()); };
  }

 private:
  Host& host_;
  std::optional<T> known_;
};

template <typename Element>
GType register_element(const ElementNames& names, FormatRules formats = {}) {
  return register_element_type(
      {.names = names,
       .formats = formats,
       .properties = Element::properties,
       .defaults = [] { return std::any(typename Element::Settings{}); },
       .motion_of = [](const std::any& settings) { return Element::motion_of(Element::typed(settings)); },
       .copy_motion = [](const std::any& from,
                         std::any& to) { Element::copy_motion(Element::typed(from), Element::typed(to)); },
       .start = [](Host& host) -> std::unique_ptr<Worker> { return std::make_unique<Element>(host); }});
}

}  // namespace gpufilters
