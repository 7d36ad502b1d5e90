#pragma once

#include <gst/gst.h>

#include "elements/frame_times.hpp"
#include "filters/histogram.hpp"

namespace gpufilters {

/// One counted frame, as the fields of its message and its meta.
struct HistogramReport {
  void write_to(GstStructure* structure) const;

  FrameTimes times;
  Channels channels;
  bool limited_range;  ///< Then 16 and 235, or 240 for chroma, are the ends at which a channel clips.
  Histogram::Bins bins;
};

}  // namespace gpufilters
