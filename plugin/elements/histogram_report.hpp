#pragma once

#include <gst/gst.h>

#include "filters/histogram.hpp"

namespace gpufilters {

struct FrameTimes {
  static FrameTimes of(const GstBuffer* buffer, const GstSegment& segment);

  /// Running time advances in reverse play too.
  [[nodiscard]] GstClockTime for_schedule() const {
    return GST_CLOCK_TIME_IS_VALID(running_time) ? running_time : timestamp;
  }

  GstClockTime timestamp = GST_CLOCK_TIME_NONE;
  GstClockTime duration = GST_CLOCK_TIME_NONE;
  GstClockTime stream_time = GST_CLOCK_TIME_NONE;
  GstClockTime running_time = GST_CLOCK_TIME_NONE;
};

/// One counted frame, as the fields of its message and its meta.
struct HistogramReport {
  void write_to(GstStructure* structure) const;

  FrameTimes times;
  Channels channels;
  bool limited_range;  ///< Then 16 and 235, or 240 for chroma, are the ends at which a channel clips.
  Histogram::Bins bins;
};

}  // namespace gpufilters
