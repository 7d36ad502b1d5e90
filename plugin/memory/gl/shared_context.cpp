#include "memory/gl/shared_context.hpp"

#include "memory/pipeline_context.hpp"
#include "memory/video_format.hpp"

namespace gpufilters {
namespace {

template <typename T>
Ref<T> find_object(GstElement* element, const char* type, const char* field) {
  return Ref<T>(reinterpret_cast<T*>(object_in(find_context(element, type), field).release()));
}

Ref<GstGLContext> neighbours_context(GstElement* element) {
  GstGLContext* found = nullptr;
  for (const GstPadDirection direction : {GST_PAD_SRC, GST_PAD_SINK}) {
    if (gstgl().gst_gl_query_local_gl_context(element, direction, &found)) break;
  }
  return Ref<GstGLContext>(found);
}

Ref<GstGLContext> context_of(GstGLDisplay* display, GstGLContext* applications) {
  const GstGl& gl = gstgl();
  g_autoptr(GError) error = nullptr;
  GST_OBJECT_LOCK(display);
  GstGLContext* context = gl.gst_gl_display_get_gl_context_for_thread(display, nullptr);
  if (context == nullptr && gl.gst_gl_display_create_context(display, applications, &context, &error))
    gl.gst_gl_display_add_context(display, context);
  GST_OBJECT_UNLOCK(display);
  Ref<GstGLContext> owned(context);
  if (owned && error == nullptr) return owned;
  throw StreamError("No GL context could be made: " +
                    std::string(error != nullptr ? error->message : "no reason was given") +
                    ". Check DISPLAY or GST_GL_WINDOW, or use system memory.");
}

}  // namespace

GstGLContext* SharedGlContext::get() {
  if (context_) return context_.get();
  const GstGl& gl = gstgl();
  auto display =
      find_object<GstGLDisplay>(element_, GST_GL_DISPLAY_CONTEXT_TYPE, GST_GL_DISPLAY_CONTEXT_TYPE);
  auto applications = find_object<GstGLContext>(element_, "gst.gl.app_context", "context");
  if (!display) {
    display.reset(gl.gst_gl_display_new());
    gl.gst_gl_element_propagate_display_context(element_, display.get());
  }
  Ref<GstGLContext> context = neighbours_context(element_);
  if (!context) context = context_of(display.get(), applications.get());

  const std::scoped_lock lock(mutex_);
  display_ = std::move(display);
  applications_ = std::move(applications);
  context_ = std::move(context);
  return context_.get();
}

bool SharedGlContext::answer(GstQuery* query) const {
  const std::scoped_lock lock(mutex_);
  return context_ && gstgl().gst_gl_handle_context_query(element_, query, display_.get(), context_.get(),
                                                         applications_.get());
}

}  // namespace gpufilters
