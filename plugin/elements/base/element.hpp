#pragma once

#include <gst/base/gstbasetransform.h>

#include <mutex>

#include "device/completion_queue.hpp"
#include "device/registry.hpp"
#include "elements/base/properties.hpp"
#include "elements/base/reporter.hpp"
#include "memory/frame_exchange.hpp"
#include "video/motion.hpp"

namespace gpufilters {

using Frame = FrameIn<Buffer>;

/// The C++ object behind every element: the device, negotiation, and each frame's way through. Its methods
/// throw; element_type.cpp calls them and turns that into errors. FilterElement adds a filter and its
/// settings.
class Element {
 public:
  explicit Element(GstBaseTransform* transform);
  Element(const Element&) = delete;
  Element& operator=(const Element&) = delete;
  virtual ~Element() = default;

  static Properties common_properties();
  [[nodiscard]] GstElement* gst() const { return GST_ELEMENT_CAST(transform_); }
  [[nodiscard]] std::shared_ptr<Reporter> reporter() const;

  /// These three need the sink pad's stream lock.
  void start();
  void stop();
  [[nodiscard]] bool is_running() const { return run_ != nullptr; }

  // Negotiation, in negotiation.cpp. The first three may be called from any thread.
  Ref<GstCaps> other_caps(GstPadDirection direction, GstCaps* caps) const;
  bool answer_context_query(GstQuery* query) const;
  GstEvent* map_navigation(GstEvent* event) const;
  Ref<GstCaps> choose_caps(GstCaps* input, GstCaps* allowed) const;
  void prepare_for_caps(GstCaps* input);
  void set_caps(GstCaps* input, GstCaps* output);
  void decide_allocation(GstQuery* query);
  void propose_allocation(GstQuery* query);

  // The stream.
  virtual void before_frame(GstBuffer* buffer);
  Ref<GstBuffer> process(Ref<GstBuffer> input);
  /// May replace the event.
  virtual Ref<GstEvent> on_event(Ref<GstEvent> event);
  /// Waits for all frames, and lets go of their inputs.
  void drain();

 protected:
  enum class Treatment {
    Untouched,  ///< The frame stays as it is.
    Inspected,  ///< It stays as it is, but the filter reads it.
    InPlace,    ///< The filter may write over its source.
    Redrawn,
  };
  using Completion = std::function<void()>;
  enum class OnRefusal { KeepWaiting, GiveUp };

  // The filter. `filter_mutex` is held during these four.
  virtual void create_filter(Engine& engine) = 0;
  virtual void destroy_filter() = 0;
  virtual void configure_filter(const FrameInfo& input, const FrameInfo& output) = 0;
  /// Submits one frame's kernels. `target` is null if the frame is passed on; otherwise it must be written,
  /// whatever the treatment. What this returns, if anything, is called on another thread when the frame is
  /// done.
  virtual Completion submit(const Frame& source, const Frame* target) = 0;

  [[nodiscard]] virtual Treatment treatment() const { return Treatment::Redrawn; }
  /// A last look at an output before it is pushed.
  virtual void finish_output(Ref<GstBuffer>& /*output*/, const Event& /*done*/) {}

  // Settings go from requested, by properties, through staged to active, between frames.
  [[nodiscard]] virtual Motion requested_motion() const = 0;
  /// Empty if nothing has changed.
  virtual std::optional<Motion> stage_settings() = 0;
  virtual void activate_staged_settings() = 0;
  /// Activates the staged settings except those that move pixels, which go back to what they were.
  virtual void activate_without_motion() = 0;
  /// Activates what has been requested, unless the output caps that follow from it cannot be had.
  void adopt_settings(GstCaps* input, OnRefusal on_refusal);

  [[nodiscard]] GstBaseTransform* transform() const { return transform_; }
  [[nodiscard]] const VideoFormat& input_format() const { return run_->exchange.input(); }
  [[nodiscard]] bool has_filtered() const { return frames_ > 0; }

  std::mutex filter_mutex;

 private:
  /// What exists between start and stop.
  struct Run {
    Run(std::shared_ptr<Device> device, const std::shared_ptr<const CudaBridge>& cuda,
        const FailureHandler& on_failure);

    std::shared_ptr<Engine> engine;
    FrameExchange exchange;
    CompletionQueue completions;
    bool passes_buffers_on = false;
    bool warned_of_pinning = false;
    bool warned_of_refusal = false;
  };

  /// What other threads read, under `mutex_`. Only the streaming thread and state changes write it, except
  /// `request` and `profile`.
  struct Shared {
    DeviceRequest request;
    bool profile = false;
    std::shared_ptr<Reporter> reporter;
    std::shared_ptr<Engine> engine;
    std::shared_ptr<const CudaBridge> cuda;
    std::string backend;
    std::string device_name;
    Usage final_usage;
    std::optional<Geometry> input;  ///< Once caps are set.
    Motion motion;
  };

  template <typename Field>
  auto shared(Field field) const {
    const std::scoped_lock lock(mutex_);
    return std::invoke(field, shared_);
  }

  [[nodiscard]] bool may_use_cuda() const;
  [[nodiscard]] std::string objection_to(const Motion& motion, GstCaps* input) const;
  [[nodiscard]] bool passes_buffers_on() const;
  Ref<GstBuffer> filter_frame(Ref<GstBuffer> input, bool passes, bool in_place);
  [[nodiscard]] Ref<GstStructure> stats() const;

  GstBaseTransform* transform_;
  mutable std::mutex mutex_;
  Shared shared_;
  std::atomic<std::uint64_t> frames_ = 0;
  std::unique_ptr<Run> run_;
};

}  // namespace gpufilters
