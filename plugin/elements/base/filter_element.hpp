#pragma once

#include "elements/base/element.hpp"
#include "elements/base/element_type.hpp"

namespace gpufilters {

/// An element around one filter class. `ElementSettings` is the filter's Settings, or derives from them.
template <typename Filter, typename ElementSettings = typename Filter::Settings>
class FilterElement : public Element {
 public:
  using Settings = ElementSettings;
  using Element::Element;

  /// A controllable property for one field, whose default it has. `field` is a member pointer, or a function
  /// that gives a reference; `limits` are those of make_spec.
  template <typename Field, typename... Limits>
  static Property setting(Label label, Field field, Limits... limits) {
    Settings defaults{};
    return {make_spec(label, kControllable, std::invoke(field, defaults), limits...),
            [field](Element& element, const GValue* value) {
              static_cast<FilterElement&>(element).request(
                  [&](Settings& settings) { from_value(value, std::invoke(field, settings)); });
            },
            [field](Element& element, GValue* value) {
              Settings settings = static_cast<FilterElement&>(element).requested();
              to_value(value, std::invoke(field, settings));
            }};
  }

  [[nodiscard]] Settings requested() const {
    const std::scoped_lock lock(settings_mutex_);
    return requested_;
  }

  /// Changes the settings from any thread. They take effect together, on a whole frame.
  void request(const std::function<void(Settings&)>& change) {
    const std::scoped_lock lock(settings_mutex_);
    change(requested_);
    ++requested_version_;
  }

 protected:
  [[nodiscard]] virtual Motion motion_of(const Settings& /*settings*/) const { return {}; }
  /// Copies the fields that decide the output's caps.
  virtual void copy_motion(const Settings& /*from*/, Settings& /*to*/) const {}

  /// For the streaming thread: the settings of the current frame.
  [[nodiscard]] const Settings& active() const { return active_; }

  /// Sets `result` to `read(filter)` if the filter is there to answer. Hold `filter_mutex`.
  template <typename Result, typename Read>
  void refresh(Result& result, Read read) {
    try {
      if (filter && has_filtered()) result = std::invoke(read, *filter);
    } catch (const DeviceError&) {
      return;  // The frame's own failure is reported; `result` stays that of an earlier one.
    }
  }

  void create_filter(Engine& engine) override { filter.emplace(engine); }
  void destroy_filter() override { filter.reset(); }
  void configure_filter(const FrameInfo& input, const FrameInfo& output) override {
    filter->configure(input, output);
  }
  Completion submit(const Frame& source, const Frame* target) override {
    filter->run(source, *target, active_);
    return {};
  }

  std::optional<Filter> filter;

 private:
  [[nodiscard]] Motion requested_motion() const final { return motion_of(requested()); }

  std::optional<Motion> stage_settings() final {
    const std::scoped_lock lock(settings_mutex_);
    if (requested_version_ == active_version_) return std::nullopt;
    staged_ = requested_;
    staged_version_ = requested_version_;
    return motion_of(staged_);
  }

  void activate_staged_settings() final {
    active_ = staged_;
    active_version_ = staged_version_;
  }

  void activate_without_motion() final {
    copy_motion(active_, staged_);
    activate_staged_settings();
    const std::scoped_lock lock(settings_mutex_);
    if (requested_version_ == staged_version_) requested_ = staged_;  // A newer request gets its own turn.
  }

  mutable std::mutex settings_mutex_;
  Settings requested_{};
  Settings staged_{};
  Settings active_{};
  std::uint64_t requested_version_ = 1;
  std::uint64_t staged_version_ = 0;
  std::uint64_t active_version_ = 0;
};

}  // namespace gpufilters
