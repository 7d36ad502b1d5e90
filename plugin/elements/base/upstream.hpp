// What an element may safely ask of those before it. Queries pass through elements that have no say in them,
// so only a look upstream tells.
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

}  // namespace gpufilters
