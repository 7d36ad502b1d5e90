#pragma once

#include "jobs.hpp"
#include "memory/gst_ref.hpp"
#include "pipelines/pipeline.hpp"
#include "pipelines/producer.hpp"

namespace bench {

/// Sends one frame, which is on the device, through a row of one element again and again. A tiny scaling
/// takes their output. The first of them is called "first".
class Replay {
 public:
  Replay(const Job& job, const Contender& device, const Bytes& picture, const std::string& element,
         int count);
  /// Any elements, down to a sink called "sink". The frame is the one that reaches "first".
  Replay(const Job& job, const Bytes& picture, const std::string& description);

  [[nodiscard]] GstElement* first() const { return pipeline_.element("first"); }
  [[nodiscard]] Pipeline& pipeline() { return pipeline_; }
  [[nodiscard]] GstBuffer* frame() const { return frame_.get(); }
  void send();

 private:
  Pipeline pipeline_;
  gpufilters::Ref<GstPad> pad_;
  gpufilters::Ref<GstBuffer> frame_;
  std::optional<Producer> producer_;
};

}  // namespace bench
