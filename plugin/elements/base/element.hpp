#pragma once

#include "device/registry.hpp"
#include "elements/base/stream.hpp"

namespace gpufilters {

class Element;

/// A property that every element has.
struct CommonProperty {
  GParamSpec* spec;
  std::function<void(Element&, const GValue*)> set;
  std::function<void(Element&, GValue*)> get;
};

/// The C++ object behind every element: what it is between runs, and what other threads see of its Stream.
/// Its methods throw; element_type.cpp calls them and turns that into errors. Thread-safe.
class Element {
 public:
  Element(GstBaseTransform* transform, const ElementDescription& description, const Properties& properties);

  static std::vector<CommonProperty> common_properties();
  void set(const Property& property, const GValue* value);
  void get(const Property& property, GValue* value) const;

  void start();
  void stop();
  /// Null while it is stopped. That does not change while the sink pad's stream lock is held.
  [[nodiscard]] std::shared_ptr<Stream> stream() const { return shared(&Shared::stream); }
  [[nodiscard]] std::shared_ptr<Reporter> reporter() const { return shared(&Shared::reporter); }

  Ref<GstCaps> other_caps(GstPadDirection direction, GstCaps* caps) const;
  Ref<GstCaps> answer_caps_query(GstPadDirection direction, GstCaps* filter) const;
  /// If `profile` asks for that.
  void post_stats() const;

 private:
  struct Shared {
    DeviceRequest request;
    bool profile = false;
    std::shared_ptr<Reporter> reporter;
    std::shared_ptr<Stream> stream{};
    std::string backend{};
    std::string device_name{};
    std::uint64_t final_frames = 0;
    Usage final_usage{};
  };

  template <typename Field>
  std::remove_cvref_t<std::invoke_result_t<Field, const Shared&>> shared(Field field) const {
    const std::scoped_lock lock(mutex_);
    return std::invoke(field, shared_);
  }

  std::vector<std::string> take_unheard();
  [[nodiscard]] Snapshot settings_for_caps() const;
  [[nodiscard]] CapsRules caps_rules(const Snapshot& settings) const;
  [[nodiscard]] Ref<GstStructure> stats() const;

  GstBaseTransform* transform_;
  const ElementDescription& description_;
  LiveSettings settings_;
  mutable std::mutex mutex_;
  Shared shared_;
  std::vector<std::string> unheard_;  ///< Warnings from before there was a bus, as in a launch line.
};

}  // namespace gpufilters
