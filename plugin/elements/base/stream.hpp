#pragma once

#include <gst/base/gstbasetransform.h>

#include <mutex>

#include "elements/base/caps.hpp"
#include "elements/base/worker.hpp"

namespace gpufilters {

/// An element from start to stop: its device, its negotiation, and each frame's way through. Methods throw,
/// and need the sink pad's stream lock unless they say otherwise.
class Stream final : public Host, public std::enable_shared_from_this<Stream> {
 public:
  /// What a stream takes over from its element, which outlives it.
  struct Setup {
    GstBaseTransform* transform;
    const ElementDescription& description;
    LiveSettings& settings;
    std::shared_ptr<Reporter> reporter;
  };

  /// Opens the device and builds the filter.
  Stream(Setup setup, const DeviceInfo& device, bool takes_any_index);
  /// Finishes all work. Only the methods for any thread are left after that.
  void close();

  // For any thread.
  [[nodiscard]] Engine& engine() const override { return exchange_.engine(); }
  [[nodiscard]] Reporter& reporter() const override { return *setup_.reporter; }
  [[nodiscard]] GstPad* source_pad() const override { return setup_.transform->srcpad; }
  [[nodiscard]] std::uint64_t frames() const { return frames_; }
  /// Publishes the findings of the frames that are done.
  void collect() const { flight_->collect(); }
  bool answer_context_query(GstQuery* query) const { return exchange_.answer_context_query(query); }
  /// The settings that caps must go with: the active ones, or before any caps, the requested ones.
  [[nodiscard]] Snapshot settings_for_caps() const;
  [[nodiscard]] CapsRules caps_rules(const Snapshot& settings) const;
  GstEvent* map_navigation(GstEvent* event) const;

  // Negotiation, in negotiation.cpp.
  Ref<GstCaps> choose_caps(GstCaps* input, GstCaps* allowed);
  void set_caps(GstCaps* input, GstCaps* output);
  void decide_allocation(GstQuery* query);
  void propose_allocation(GstQuery* query);

  void before_frame(GstBuffer* buffer);
  Ref<GstBuffer> process(Ref<GstBuffer> input);
  /// Sees a serialized event, and gives what is to be passed on now, if anything. `before_end` is called at
  /// the end of the stream, once all frames are done.
  Ref<GstEvent> on_event(Ref<GstEvent> event, const std::function<void()>& before_end);
  /// Waits for all frames, and lets go of their inputs.
  void drain() { flight_->drain(); }

 private:
  enum class OnRefusal { KeepWaiting, GiveUp };

  /// How much of a request can be had. Its memory has been taken.
  struct Verdict {
    Snapshot granted;
    std::string objection{};  ///< Why that is not all.
    bool renegotiates = false;
  };

  /// What other threads read. The streaming thread writes it under `mutex_`.
  struct Active {
    Snapshot settings;
    bool has_caps = false;
    Geometry input{};
    Geometry output{};
  };

  void request(const std::function<void(std::any&)>& change) override;
  Snapshot adopt_settings() override;
  void publish(std::any findings) override;

  // In negotiation.cpp.
  void take_shape();
  void prepare_for_caps(GstCaps* input);
  /// Activates what has been requested, unless the caps or the memory that it needs cannot be had.
  void adopt_settings(GstCaps* input, OnRefusal on_refusal);
  Verdict judge(const Snapshot& requested, GstCaps* input);
  /// The output that the settings would get, or why they get none.
  [[nodiscard]] std::variant<FrameInfo, std::string> output_for(const Snapshot& settings,
                                                                GstCaps* input) const;
  void refuse(const Snapshot& refused, const std::string& reason);
  void prepare(const Snapshot& settings, const FrameInfo& input, const FrameInfo& output);

  [[nodiscard]] Active active() const;
  [[nodiscard]] Motion motion_of(const Snapshot& settings) const {
    return setup_.description.motion_of(*settings);
  }
  [[nodiscard]] Arrival arrival(GstBuffer* buffer) const {
    return {buffer,        setup_.transform->segment, exchange_.input(), exchange_.output(), active_.input,
            active_.output};
  }
  void hold_until_reported(Ref<GstEvent> event);
  void send_held_event();

  Setup setup_;
  FrameExchange exchange_;
  std::shared_ptr<Flight> flight_;
  std::unique_ptr<Worker> worker_;
  mutable std::mutex mutex_;
  Active active_;
  Snapshot prepared_;  ///< The settings that the worker has memory for, at the exchange's formats.
  bool chose_source_shape_ = false;  ///< For the latest output caps.
  Ref<GstEvent> held_event_;
  std::atomic<std::uint64_t> frames_ = 0;
  bool passes_buffers_on_ = false;  ///< As upstream was last told.
  std::string doubt_;               ///< The last frame's.
  bool warned_of_pinning_ = false;
  bool warned_of_refusal_ = false;
};

}  // namespace gpufilters
