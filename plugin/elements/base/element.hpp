#pragma once

#include "device/beside_captures.hpp"
#include "device/registry.hpp"
#include "elements/base/host.hpp"

namespace gpufilters {

class Element;

/// A property that every element has.
struct CommonProperty {
  GParamSpec* spec;
  std::function<void(Element&, const GValue*)> set;
  std::function<void(Element&, GValue*)> get;
};

/// The C++ object behind every element: what it is between runs, and what other threads see of its Host.
/// Its methods throw, so GStreamer's callbacks `attempt` them. Thread-safe.
class Element {
 public:
  using HostMaker = std::function<std::shared_ptr<Host>(const Host::Setup&)>;

  /// Frames go through under the stream lock of `streaming_pad`.
  Element(GstElement* element, GstPad* streaming_pad, const Properties& properties, std::any defaults);

  /// The one place where exceptions become element errors. False if there was one.
  template <typename Action>
  gboolean attempt(Action action) noexcept {
    const BesideCaptures exemption;
    try {
      std::invoke(action, *this);
      return TRUE;
    } catch (const std::exception& error) {
      fail(error);
      return FALSE;
    }
  }
  /// Posts an error if the caps have only formats that no element takes.
  void refuse_lacking_format(GstCaps* caps) const;
  /// A pad refuses caps beyond its template before any event handler sees them, and would not say why.
  void explain_refusals(GstPad* sink);

  static std::vector<CommonProperty> common_properties();
  void set(const Property& property, const GValue* value);
  void get(const Property& property, GValue* value) const;

  /// Tries the devices in turn, until a host can be made on one.
  void start(const HostMaker& make_host);
  void stop();
  /// Null while it is stopped. That does not change while that stream lock is held.
  [[nodiscard]] std::shared_ptr<Host> host() const { return shared(&Shared::host); }
  [[nodiscard]] std::shared_ptr<Reporter> reporter() const { return shared(&Shared::reporter); }
  /// Those that it has, or while it is stopped, may turn out to have.
  [[nodiscard]] std::vector<const MemoryKind*> memory_kinds() const;
  [[nodiscard]] Snapshot requested_settings() const { return settings_.requested(); }

  /// If `profile` asks for that.
  void post_stats() const;

 private:
  struct Shared {
    DeviceRequest request;
    bool profile = false;
    std::shared_ptr<Reporter> reporter;
    std::shared_ptr<Host> host{};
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

  void fail(const std::exception& error) const;
  std::vector<std::string> take_unheard();
  [[nodiscard]] Ref<GstStructure> stats() const;

  GstElement* element_;
  GstPad* streaming_pad_;
  LiveSettings settings_;
  mutable std::mutex mutex_;
  Shared shared_;
  std::vector<std::string> unheard_;  ///< Warnings from before there was a bus, as in a launch line.
};

}  // namespace gpufilters
