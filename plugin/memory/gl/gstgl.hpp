// GStreamer's GL library, found when GL is first negotiated: a server need not have it.
#pragma once

#include <gst/gl/gl.h>

#include <functional>

namespace gpufilters {

#define GPUFILTERS_GL_FUNCTIONS(X)            \
  X(gst_buffer_add_gl_sync_meta)              \
  X(gst_gl_buffer_pool_new)                   \
  X(gst_gl_context_thread_add)                \
  X(gst_gl_display_add_context)               \
  X(gst_gl_display_create_context)            \
  X(gst_gl_display_get_gl_context_for_thread) \
  X(gst_gl_display_new)                       \
  X(gst_gl_element_propagate_display_context) \
  X(gst_gl_format_type_from_sized_gl_format)  \
  X(gst_gl_format_type_n_bytes)               \
  X(gst_gl_handle_context_query)              \
  X(gst_gl_memory_get_texture_height)         \
  X(gst_gl_query_local_gl_context)            \
  X(gst_gl_sync_meta_api_get_type)            \
  X(gst_gl_sync_meta_set_sync_point)          \
  X(gst_gl_sync_meta_wait)                    \
  X(gst_is_gl_memory)

struct GstGl {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator.
#define GPUFILTERS_DECLARE(function) decltype(&::function) function = nullptr;
  GPUFILTERS_GL_FUNCTIONS(GPUFILTERS_DECLARE)
#undef GPUFILTERS_DECLARE
};

/// Throws StreamError if the library is missing.
const GstGl& gstgl();

/// Calls `action` on the context's thread and waits for it. Its exceptions come out here.
void in_gl_thread(GstGLContext* context, const std::function<void()>& action);

}  // namespace gpufilters
