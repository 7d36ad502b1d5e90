#pragma once

#include <gst/gst.h>

namespace gpufilters {

/// Whether it is one of this plugin's.
inline bool is_our_element(GstElement* element) {
  return g_type_is_a(G_OBJECT_TYPE(element), g_type_from_name("GstGpuFilter")) ||
         G_OBJECT_TYPE(element) == g_type_from_name("GstGpuCompositor");
}

/// What an element says of itself in an allocation query.
struct Consumer {
  /// All but `buffers_held`, which goes with a pool.
  static Consumer of(GstQuery* query);
  void tell(GstQuery* query) const;

  /// It takes frames on the device, so they need no download. That is only a hint: a map downloads anyway.
  bool is_ours = false;
  /// It can use no other memory, and may write to its frames, so nobody else may have them.
  bool is_application = false;
  bool reads_video_meta = false;
  bool reads_crop_meta = false;
  guint buffers_held = 0;
};

}  // namespace gpufilters
