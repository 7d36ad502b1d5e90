#pragma once

#include <mutex>

#include "memory/gl/gstgl.hpp"
#include "memory/gst_ref.hpp"

namespace gpufilters {

/// The GL display and context that an element shares with its pipeline. It seeks them only when asked, so a
/// pipeline without GL opens no display.
class SharedGlContext {
 public:
  explicit SharedGlContext(GstElement* element) : element_(element) {}

  /// A neighbour's, the display's, or a new one that shares with the application's. Throws StreamError.
  GstGLContext* get();
  /// For any thread. Until it has a context of its own, queries pass through the element.
  bool answer(GstQuery* query) const;

 private:
  GstElement* element_;
  mutable std::mutex mutex_;
  Ref<GstGLDisplay> display_;
  Ref<GstGLContext> applications_;
  Ref<GstGLContext> context_;
};

}  // namespace gpufilters
