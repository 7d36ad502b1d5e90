// What an element learns by a look at its neighbours. Queries pass through elements that have no say in them,
// and cannot tell this.
#pragma once

#include <gst/gst.h>

namespace gpufilters {

/// Who would hear an offer to apply crop metas.
enum class CropListener {
  Producer,   ///< A source, a decoder or one of our elements.
  Videocrop,  ///< If it has to copy instead, it drops regions of interest.
  Bystander,  ///< First an element that would work on the uncropped picture.
};
CropListener crop_listener_before(GstPad* sink);

/// Asked for another size, a compositor cuts its picture or pads it.
bool has_compositor_before(GstPad* sink);

/// Whether whatever makes its frames is yet to be linked, as a decodebin's pad is.
bool is_unfed(GstPad* sink);

/// What the viewers of the encoders that come next need.
struct Audience {
  bool is_of_jpeg = false;
  int most_bits = 0;          ///< Of a video's 4:2:0, if there is one.
  bool names_format = false;  ///< A caps filter on the way does.
};

Audience audience_after(GstPad* source);

}  // namespace gpufilters
