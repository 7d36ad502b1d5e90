// What the base class and one kind of element ask of each other.
#pragma once

#include <deque>

#include "elements/base/caps.hpp"
#include "elements/base/host.hpp"
#include "filters/common/steps.hpp"
#include "memory/transaction.hpp"

namespace gpufilters {

/// A frame that is about to be filtered.
struct Arrival {
  GstBuffer* buffer;
  const GstSegment& segment;
  const VideoFormat& input;
  const VideoFormat& output;
  std::optional<int> field{};  ///< Of its Turn.
};

using SharedFrame = std::shared_ptr<const KeptFrame>;

/// One output that is due.
struct Turn {
  Ref<GstBuffer> buffer;  ///< Its times, flags and metas, and without a `source` its pixels too.
  SharedFrame source{};
  SharedFrame previous{};
  SharedFrame next{};
  std::optional<int> field{};  ///< As in Job.
  bool is_second_field = false;
};

/// Where an element's inputs become outputs.
struct Schedule {
  /// Brings an input to the device, for later turns.
  std::function<SharedFrame(GstBuffer*)> keep;
  std::deque<Turn> turns{};
};

/// What is particular to one frame.
struct Plan {
  bool is_skipped = false;  ///< It is left untouched, whatever the settings do to others.
  std::vector<Rectangle> regions{};
  std::string doubt{};  ///< About the settings. It is a warning, unless the last frame had the same.
};

/// One kind of element's own part, from start to stop, on the streaming thread. Each std::any holds its
/// settings.
class Worker : public Resource {
 public:
  using Completion = Transaction::Completion;

  explicit Worker(Host& running) : host(running), workspace(running.engine()), steps_(running.engine()) {}

  /// These two change nothing.
  [[nodiscard]] Needs needs_for(const std::any& settings, const FrameInfo& input,
                                const FrameInfo& output) const {
    return untyped_needs(settings, Repacker::unpacked(input), Repacker::unpacked(output));
  }
  [[nodiscard]] virtual Plan plan_frame(const std::any& settings, const Arrival& frame) const = 0;

  /// Takes the memory that such frames need, unless that was the last call. If it fails, earlier settings
  /// still work on the same input.
  void prepare(const Snapshot& settings, const FrameInfo& input, const FrameInfo& output);
  /// Uploads what is particular to the frame that comes next.
  void stage(const std::any& settings, const Plan& plan) { untyped_stage(settings, inner_, plan); }
  /// Submits a prepared frame's launches: the steps before the filter, the filter, and the steps after it.
  Completion submit(const std::any& settings, const Needs& needs, const Arrival& frame, const Job& job);
  [[nodiscard]] Steps& steps() { return steps_; }

  /// Adds the turns that an input makes due. Without a buffer, all that it has held back are.
  virtual void schedule(const std::any& /*settings*/, const Arrival& frame, Schedule& due) {
    if (frame.buffer != nullptr) due.turns.push_back({share(frame.buffer)});
  }
  /// Comes first for each turn, and may wait for a compiler. False if the pad began to flush meanwhile.
  virtual bool catch_up(const std::any& /*settings*/, const Arrival& /*frame*/) { return true; }
  /// A last look at each output before it is pushed. It may wait for the frame's results, and attach them.
  virtual void finish(const std::any& /*settings*/, Ref<GstBuffer>& /*output*/, const Moment& /*kernels*/) {}
  /// Sees each serialized event, and may replace it.
  virtual Ref<GstEvent> on_event(Ref<GstEvent> event) { return event; }

 protected:
  Host& host;
  Workspace workspace;

 private:
  /// The filter's own, for the frames that the steps give it.
  [[nodiscard]] virtual Needs untyped_needs(const std::any& settings, const FrameInfo& input,
                                            const FrameInfo& output) const = 0;
  virtual void untyped_reserve(const std::any& settings, const FrameInfo& input, const FrameInfo& output) = 0;
  virtual void untyped_stage(const std::any& settings, const Steps::Inner& frames, const Plan& plan) = 0;
  virtual Completion untyped_run(const std::any& settings, const Arrival& frame, const Job& job) = 0;

  Steps steps_;
  Steps::Inner inner_;
  std::tuple<Snapshot, FrameInfo, FrameInfo> prepared_;
};

/// What gst-inspect shows of an element.
struct ElementNames {
  const char* type_name;
  const char* long_name;
  const char* classification;
  const char* summary;
};

/// One kind of element. Each std::any holds its settings.
struct ElementDescription {
  ElementNames names;
  Intake intake;
  Properties (*properties)();
  std::any (*defaults)();
  Motion (*motion_of)(const std::any& settings);
  /// Copies the fields that decide the motion.
  void (*copy_motion)(const std::any& from, std::any& to);
  /// Has the picture fill a frame that has its shape but for a rounding.
  void (*fill_frame)(std::any& settings);
  std::unique_ptr<Worker> (*start)(Host& host);
};

GType register_element_type(const ElementDescription& description);

}  // namespace gpufilters
