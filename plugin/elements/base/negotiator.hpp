#pragma once

#include <mutex>

#include "elements/base/fixation.hpp"
#include "elements/base/worker.hpp"

namespace gpufilters {

/// Keeps a one-to-one element's settings, caps and memory in agreement. Methods throw, and need the sink
/// pad's stream lock unless they say otherwise.
class Negotiator {
 public:
  /// What holds for the frames that now go through.
  struct Active {
    Snapshot settings;
    Snapshot fitted;  ///< Those as the worker gets them, for the output that was chosen.
    bool has_caps = false;
    Geometry input{};
    Geometry output{};
  };
  /// They all outlive the negotiator.
  struct Parts {
    Host& host;
    const ElementDescription& description;
    Worker& worker;
    GstPad* sink_pad;
    GstPad* source_pad;
    InputPort& input;
    OutputPort& output;
  };
  enum class OnRefusal { KeepWaiting, GiveUp };

  explicit Negotiator(const Parts& parts) : parts_(parts), active_{} {
    activate(parts.host.settings().requested());
  }

  // For any thread.
  [[nodiscard]] Active active() const;
  [[nodiscard]] Motion motion_of(const Snapshot& settings) const {
    return parts_.description.motion_of(*settings);
  }
  /// The settings that caps must go with: the active ones, or before any caps, the requested ones.
  [[nodiscard]] Snapshot settings_for_caps() const;

  /// In this order, for new input caps; for a new output, only the last two.
  void expect_caps(GstCaps* input);
  Ref<GstCaps> choose_caps(GstCaps* input);
  void set_caps(GstCaps* input, GstCaps* output);

  /// Activates what has been requested, unless the caps or the memory that it needs cannot be had.
  void adopt_settings(OnRefusal on_refusal);

 private:
  /// How much of a request can be had. Its memory has been taken.
  struct Verdict {
    Snapshot granted;
    std::string objection{};  ///< Why that is not all.
    bool renegotiates = false;
  };

  /// `downstream` is all that the peer takes. The caps are empty if none of it will do.
  [[nodiscard]] OutputChoice choose_output(const Snapshot& settings, GstCaps* input, GstCaps* downstream);
  [[nodiscard]] Snapshot fitted(const Snapshot& settings, bool has_source_shape) const;
  /// One negotiation asks several times.
  const VideoFormat& format_of(GstCaps* input);
  void activate(const Snapshot& settings);
  void adopt_settings(GstCaps* input, OnRefusal on_refusal);
  Verdict judge(const Snapshot& requested, GstCaps* input);
  /// The output that the settings would get, or why they get none.
  [[nodiscard]] std::variant<OutputChoice, std::string> output_for(const Snapshot& settings, GstCaps* input);
  void refuse(const Snapshot& refused, const std::string& reason);

  Parts parts_;
  mutable std::mutex mutex_;  ///< For writing `active_`, and for other threads' reading.
  Active active_;
  std::pair<Ref<GstCaps>, VideoFormat> parsed_;
  // Of the latest output that was chosen.
  bool has_source_shape_ = false;
  bool has_alternatives_ = false;
  bool warned_of_refusal_ = false;
};

}  // namespace gpufilters
