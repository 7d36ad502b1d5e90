#pragma once

#include <optional>
#include <utility>

#include "elements/base/worker.hpp"

namespace gpufilters {

static_assert(Readback<int>::kSlots > std::size_t{2} * kFramesInFlight,
              "A result must last until its frame has landed.");

/// The worker around one filter class. `ElementSettings` is the filter's Settings, or derives from them. An
/// element derives from this, adds `properties()`, and hides the other static functions if it moves pixels.
template <typename Filter, typename ElementSettings = typename Filter::Settings>
class FilterElement : public Worker {
 public:
  using Settings = ElementSettings;

  explicit FilterElement(Host& running) : Worker(running), filter(running.engine()) {}

  static Motion motion_of(const Settings& /*settings*/) { return {}; }
  static void copy_motion(const Settings& /*from*/, Settings& /*to*/) {}
  static void fill_frame(Settings& /*settings*/) {}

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

 protected:
  [[nodiscard]] virtual Needs needs(const Settings& settings, const FrameInfo& input,
                                    const FrameInfo& output) const {
    return needs_of(filter, input, output, settings);
  }
  [[nodiscard]] virtual Plan plan(const Settings& /*settings*/, const Arrival& /*frame*/) const { return {}; }
  virtual void stage(const Settings& /*settings*/, const Steps::Inner& /*frames*/, const Plan& /*plan*/) {}
  /// Only submits launches. What it returns may be empty.
  virtual Completion run(const Settings& settings, const Arrival& /*frame*/, const Job& job) {
    run_filter(filter, job, settings);
    return nullptr;
  }

  Filter filter;

 private:
  [[nodiscard]] Needs untyped_needs(const std::any& settings, const FrameInfo& input,
                                    const FrameInfo& output) const final {
    return needs(typed(settings), input, output);
  }
  [[nodiscard]] Plan plan_frame(const std::any& settings, const Arrival& frame) const final {
    return plan(typed(settings), frame);
  }
  void untyped_reserve(const std::any& settings, const FrameInfo& input, const FrameInfo& output) final {
    workspace.prepare(filter, input, output, typed(settings));
  }
  void untyped_stage(const std::any& settings, const Steps::Inner& frames, const Plan& plan) final {
    stage(typed(settings), frames, plan);
  }
  Completion untyped_run(const std::any& settings, const Arrival& frame, const Job& job) final {
    return run(typed(settings), frame, job);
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
GType register_element(const ElementNames& names, Intake intake = Intake::Raw) {
  return register_element_type(
      {.names = names,
       .intake = intake,
       .properties = Element::properties,
       .defaults = [] { return std::any(typename Element::Settings{}); },
       .motion_of = [](const std::any& settings) { return Element::motion_of(Element::typed(settings)); },
       .copy_motion = [](const std::any& from,
                         std::any& to) { Element::copy_motion(Element::typed(from), Element::typed(to)); },
       .fill_frame = [](std::any& settings) { Element::fill_frame(Element::typed(settings)); },
       .start = [](Host& host) -> std::unique_ptr<Worker> { return std::make_unique<Element>(host); }});
}

}  // namespace gpufilters
