// What the base class and one kind of element ask of each other.
#pragma once

#include "elements/base/caps.hpp"
#include "elements/base/live_settings.hpp"
#include "elements/base/reporter.hpp"
#include "memory/frame_exchange.hpp"
#include "video/motion.hpp"

namespace gpufilters {

/// A running element, as its worker sees it.
class Host : public Resource {
 public:
  [[nodiscard]] virtual Engine& engine() const = 0;
  [[nodiscard]] virtual Reporter& reporter() const = 0;
  [[nodiscard]] virtual GstPad* source_pad() const = 0;

  /// Changes the settings, as a property would.
  virtual void request(const std::function<void(std::any&)>& change) = 0;
  /// Takes the requested settings over now, unless they are refused. Returns those that then hold.
  virtual Snapshot adopt_settings() = 0;
  /// From a frame's completion: what the read-only properties show.
  virtual void publish(std::any findings) = 0;
};

/// A frame that is about to be filtered.
struct Arrival {
  GstBuffer* buffer;  ///< Null if the question is only how frames would be treated.
  const GstSegment& segment;
  const VideoFormat& format;  ///< The input's.
  const VideoFormat& output_format;
  Geometry input;
  Geometry output;
};

/// All that happens to one frame.
struct Plan {
  Treatment treatment = Treatment::Redrawn;
  Motion motion{};
  Transaction::Work work;
  /// A last look at the output before it is pushed.
  std::function<void(Ref<GstBuffer>& output, const Moment& kernels)> finish{};
  std::string doubt{};  ///< About the settings. It is a warning, unless the last frame had the same.
};

/// One kind of element's own part, from start to stop, on the streaming thread.
class Worker : public Resource {
 public:
  /// Takes the memory that such frames need. If that fails, earlier settings still work on the same input.
  virtual void prepare(const std::any& settings, const FrameInfo& input, const FrameInfo& output) = 0;
  /// Builds the kernels that `prepare` would build for an output of another format.
  virtual void expect_conversion(const Format& from) = 0;
  /// It changes nothing itself: the plan's functions do. `settings` outlive the plan.
  virtual Plan plan_frame(const std::any& settings, const Arrival& frame) = 0;
  /// Sees each serialized event, and may replace it.
  virtual Ref<GstEvent> on_event(Ref<GstEvent> event) { return event; }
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
  FormatRules formats;
  Properties (*properties)();
  std::any (*defaults)();
  Motion (*motion_of)(const std::any& settings);
  /// Copies the fields that decide the motion.
  void (*copy_motion)(const std::any& from, std::any& to);
  std::unique_ptr<Worker> (*start)(Host& host);
};

GType register_element_type(const ElementDescription& description);

}  // namespace gpufilters
