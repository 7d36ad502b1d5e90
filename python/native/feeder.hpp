#pragma once

#include "frame.hpp"

namespace gpufilters::python {

/// What goes with a frame that is fed.
struct Ticket {
  std::optional<double> time;
  double duration = 0;
  std::optional<std::pair<int, int>> rate;  ///< Otherwise the frame's own, or none for an array.
  bool stands_alone = true;
  std::optional<std::vector<Box>> boxes;  ///< Otherwise the frame's own.
};

/// Gives frames to one pad of a pipeline, on the caller's thread. For one thread at a time.
class Feeder {
 public:
  Feeder(const Service& service, Ref<GstPad> sink);

  [[nodiscard]] GstPad* sink() const { return sink_.get(); }
  /// With the pipeline.
  void set_active(bool is_active);

  /// The calling thread's stream, if arrays on that CUDA device can be fed where they are.
  std::optional<std::uintptr_t> cuda_stream(int device);
  /// Each of these holds a frame for the next `push`. An array on a device is in use until that returns.
  void take(const Array& array, const Format& format, const Ticket& ticket);
  void take(const Picture& picture, const Ticket& ticket);
  void take_gap(const Ticket& ticket);
  GstFlowReturn push();
  /// Returns once all that has been pushed has gone as far as it will.
  void drain() const;
  void end() const { gst_pad_push_event(source_.get(), gst_event_new_eos()); }

  /// Such as "640x480 RGB".
  [[nodiscard]] const std::string& last_fed() const { return last_fed_; }

 private:
  Feed& feed();
  void hold(Ref<GstBuffer> buffer, const Ticket& ticket);

  const Service& service_;
  Ref<GstPad> sink_;
  Ref<GstPad> source_;
  std::unique_ptr<Feed> feed_;
  std::tuple<const Format*, std::int64_t, std::int64_t> array_kind_{};
  Ref<GstCaps> array_caps_;
  Ref<GstCaps> caps_;
  Ref<GstBuffer> taken_;
  bool has_started_ = false;
  std::string last_fed_;
};

}  // namespace gpufilters::python
