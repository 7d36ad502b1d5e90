#pragma once

#include "elements/base/negotiator.hpp"

namespace gpufilters {

/// The host of an element with one input and one output: each frame's and each event's way through. Methods
/// throw, and need the sink pad's stream lock unless they say otherwise.
class Stream final : public Host {
 public:
  /// They outlive the stream.
  struct Pads {
    GstPad* sink;
    GstPad* source;
    const GstSegment& segment;  ///< The input's.
  };

  /// Also builds the filter.
  Stream(const Setup& setup, const ElementDescription& description, const Pads& pads);
  void close() override;

  // For any thread.
  [[nodiscard]] GstPad* source_pad() const override { return pads_.source; }
  bool answer_context_query(GstQuery* query) const { return input_.answer(query); }
  GstEvent* map_navigation(GstEvent* event) const;
  [[nodiscard]] Negotiator& negotiator() { return negotiator_; }

  void decide_allocation(GstQuery* query);
  void propose_allocation(GstQuery* query);

  /// Takes over the settings for a frame, which may ask for new caps before `next_output`.
  void before_frame(GstBuffer* buffer);
  /// Takes an input unless that is null, and gives the next output that is due, if any.
  Ref<GstBuffer> next_output(Ref<GstBuffer> input);
  [[nodiscard]] bool has_turns() const { return !due_.turns.empty(); }
  /// Sees a serialized event, and gives what is to be passed on now, if anything. `before_end` is called at
  /// the end of the stream, once all frames are done.
  Ref<GstEvent> on_event(Ref<GstEvent> event, const std::function<void()>& before_end);

 private:
  struct Result {
    Ref<GstBuffer> output{};  ///< Null if that is the input.
    bool was_drawn = false;
    Moment kernels{};
  };

  Snapshot adopt_settings() override;
  [[nodiscard]] bool keeps_format() const;
  /// Whether upstream's own buffers go on downstream.
  [[nodiscard]] bool passes_buffers_on(const Needs& needs) const { return !needs.draws() && keeps_format(); }
  void announce(const Needs& needs, const Plan& plan);
  void schedule(GstBuffer* input);
  SharedFrame keep(GstBuffer* input);
  Ref<GstBuffer> process(Turn turn);
  Result filter(const std::any& settings, const Needs& needs, const Turn& turn, const Arrival& frame,
                const Plan& plan, bool is_passed_on);
  void forget_frames();
  void hold_until_reported(Ref<GstEvent> event);
  void send_held_event();

  Pads pads_;
  Intake intake_;
  InputPort input_{gateway()};
  OutputPort output_{gateway()};
  std::unique_ptr<Worker> worker_;
  Negotiator negotiator_;
  Schedule due_{[this](GstBuffer* input) { return keep(input); }};
  SharedFrame previous_;
  Ref<GstEvent> held_event_;
  bool passes_buffers_on_ = false;  ///< As upstream was last told.
  std::string doubt_;               ///< The last frame's.
};

}  // namespace gpufilters
