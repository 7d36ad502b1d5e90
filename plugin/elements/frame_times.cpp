#include "elements/frame_times.hpp"

#include <utility>

namespace gpufilters {

FrameTimes FrameTimes::of(const GstBuffer* buffer, const GstSegment& segment) {
  if (segment.format != GST_FORMAT_TIME) return {buffer->pts, buffer->duration};
  return {buffer->pts, buffer->duration, gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, buffer->pts),
          gst_segment_to_running_time(&segment, GST_FORMAT_TIME, buffer->pts)};
}

void FrameTimes::write_to(GstStructure* structure) const {
  gst_structure_set(structure, "timestamp", G_TYPE_UINT64, timestamp, "stream-time", G_TYPE_UINT64,
                    stream_time, "running-time", G_TYPE_UINT64, running_time, "duration", G_TYPE_UINT64,
                    duration, nullptr);
}

double FrameClock::advance(GstClockTime time) {
  const GstClockTime last = std::exchange(last_, time);
  if (!GST_CLOCK_TIME_IS_VALID(time) || !GST_CLOCK_TIME_IS_VALID(last)) return 1 / 30.0;
  return static_cast<double>(GST_CLOCK_DIFF(last, time)) / GST_SECOND;
}

}  // namespace gpufilters
