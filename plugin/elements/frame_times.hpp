#pragma once

#include <gst/gst.h>

namespace gpufilters {

struct FrameTimes {
  static FrameTimes of(const GstBuffer* buffer, const GstSegment& segment);

  /// Running time advances in reverse play too.
  [[nodiscard]] GstClockTime for_schedule() const {
    return GST_CLOCK_TIME_IS_VALID(running_time) ? running_time : timestamp;
  }

  /// As the fields of a message.
  void write_to(GstStructure* structure) const;

  GstClockTime timestamp = GST_CLOCK_TIME_NONE;
  GstClockTime duration = GST_CLOCK_TIME_NONE;
  GstClockTime stream_time = GST_CLOCK_TIME_NONE;
  GstClockTime running_time = GST_CLOCK_TIME_NONE;
};

/// Tells how far a stream has come from one frame to the next.
class FrameClock {
 public:
  /// In seconds. That is 1/30 for frames without a time, and negative where time goes backward.
  double advance(GstClockTime time);

 private:
  GstClockTime last_ = GST_CLOCK_TIME_NONE;
};

}  // namespace gpufilters
