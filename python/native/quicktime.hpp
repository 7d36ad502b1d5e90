#pragma once

#include <gst/gst.h>

namespace gpufilters::python {

/// Gets round two faults of GStreamer 1.22's qtdemux, and does no harm to one without them. It calls
/// full-range video limited. And it compares the movie's duration with times before the edit list, and so
/// ends the tracks of a trimmed clip early.
void mend_qtdemux(GstElement* demuxer);

}  // namespace gpufilters::python
