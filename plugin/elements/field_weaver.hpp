#pragma once

#include <vector>

#include "memory/gst_ref.hpp"
#include "memory/video_format.hpp"

namespace gpufilters {

/// Makes interleaved frames of buffers that each have one field.
class FieldWeaver {
 public:
  /// Gives the frames that are now complete. A field that has lost its partner is a frame flagged ONEFIELD.
  /// Without a `field`, that is so for any that waits.
  std::vector<Ref<GstBuffer>> add(GstBuffer* field, const VideoFormat& format);

 private:
  Ref<GstBuffer> frame_;  ///< With its first field.
};

}  // namespace gpufilters
