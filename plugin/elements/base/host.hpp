#pragma once

#include "device/flight.hpp"
#include "elements/base/live_settings.hpp"
#include "elements/base/reporter.hpp"
#include "memory/port.hpp"

namespace gpufilters {

/// An element from start to stop, whatever its pads: its device, its work in flight, its settings and its way
/// to the application. Each base class derives one, and adds a Port for each pad. For any thread, unless a
/// method says otherwise.
class Host : public Resource, public std::enable_shared_from_this<Host> {
 public:
  struct Setup {
    Opening opening;
    LiveSettings& settings;  ///< The element's, which outlives the host.
    std::shared_ptr<Reporter> reporter;
  };

  /// Opens the device.
  explicit Host(const Setup& setup);
  /// Finishes all work, with the streaming thread at rest.
  virtual void close();

  [[nodiscard]] GstElement* element() const { return element_; }
  [[nodiscard]] virtual GstPad* source_pad() const = 0;
  [[nodiscard]] const Gateway& gateway() const { return gateway_; }
  [[nodiscard]] Engine& engine() const { return gateway_.engine(); }
  [[nodiscard]] Flight& flight() const { return *flight_; }
  [[nodiscard]] Reporter& reporter() const { return *reporter_; }
  [[nodiscard]] LiveSettings& settings() const { return settings_; }
  [[nodiscard]] std::uint64_t frames() const { return frames_; }

  /// Changes the settings, as a property would.
  void request(const Change& change) const { reporter().notify(settings_.request(change)); }
  /// From a frame's completion: what the read-only properties show.
  void publish(std::any findings) const { reporter().notify(settings_.publish(std::move(findings))); }
  /// How long the element holds frames back. A change is told to the pipeline.
  void set_latency(GstClockTime latency);
  /// To upstream's answer.
  void add_latency(GstQuery* query) const;

  /// On the streaming thread: takes the requested settings over now, unless they are refused. Returns those
  /// that then hold.
  virtual Snapshot adopt_settings() { return settings_.requested(); }

 protected:
  /// On the streaming thread, for each frame that has gone through.
  void count_frame();

 private:
  GstElement* element_;
  LiveSettings& settings_;
  std::shared_ptr<Reporter> reporter_;
  Gateway gateway_;
  std::shared_ptr<Flight> flight_;
  std::atomic<std::uint64_t> frames_ = 0;
  std::atomic<GstClockTime> latency_ = 0;
  bool warned_of_pinning_ = false;
};

}  // namespace gpufilters
