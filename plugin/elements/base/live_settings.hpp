#pragma once

#include <any>
#include <functional>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "elements/base/properties.hpp"

namespace gpufilters {

/// A value that GObject lets through but a filter cannot use. The text becomes a warning.
class IgnoredValue : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Of a filter's settings. It is quick, since each frame takes the lock that it runs under.
using Change = std::function<void(std::any& settings)>;

/// One of a filter's properties, declared once.
struct Property {
  GParamSpec* spec;
  /// Null if it is read-only. It may throw IgnoredValue.
  std::function<void(std::any& settings, const GValue*)> set;
  /// `findings` are what the latest finished frame gave, and empty before the first.
  std::function<void(const std::any& settings, const std::any& findings, GValue*)> get;
  /// If there is one, it stands in for `set`. It does what may take long, such as reading a file, while no
  /// frame waits for it, and gives the change that follows. Either may throw IgnoredValue.
  std::function<Change(const GValue*, bool is_running)> read{};
};
using Properties = std::vector<Property>;

/// A filter's settings at one time. They never change, so the same pointer means the same settings.
using Snapshot = std::shared_ptr<const std::any>;

/// All that a filter's properties show: the settings that were last requested, and the findings. Thread-safe.
class LiveSettings {
 public:
  /// The properties whose values a call has changed, for the caller to notify.
  using Changed = std::vector<GParamSpec*>;

  LiveSettings(const Properties& properties, std::any defaults)
      : properties_(properties), requested_(std::make_shared<std::any>(std::move(defaults))) {}

  [[nodiscard]] Snapshot requested() const;
  void get(const Property& property, GValue* value) const;

  /// If `change` throws, nothing has changed.
  Changed request(const Change& change);
  /// Puts `kept` in the place of `refused`. A newer request stays, and gets its own turn.
  Changed take_back(const Snapshot& refused, Snapshot kept);
  Changed publish(std::any findings);

 private:
  Changed replace(Snapshot requested, std::any findings);

  const Properties& properties_;
  mutable std::mutex mutex_;
  Snapshot requested_;
  std::any findings_;
};

}  // namespace gpufilters
