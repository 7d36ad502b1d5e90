#include "memory/gl/gstgl.hpp"

#include <exception>

#include "memory/gst_library.hpp"
#include "memory/video_format.hpp"

namespace gpufilters {
namespace {

std::optional<GstGl> load() {
  const std::optional<os::Library> library = gstreamer_library("libgstgl-1.0.so.0");
  if (!library) return std::nullopt;
  GstGl api;
  bool complete = true;
#define GPUFILTERS_FIND_GL(function) complete &= library->find(api.function, #function);
  GPUFILTERS_GL_FUNCTIONS(GPUFILTERS_FIND_GL)
  return complete ? std::optional(api) : std::nullopt;
}

}  // namespace

const GstGl& gstgl() {
  static const std::optional<GstGl> api = load();
  if (api) return *api;
  throw StreamError("GLMemory needs GStreamer's GL library. Install gstreamer1.0-gl, or use system memory.");
}

void in_gl_thread(GstGLContext* context, const std::function<void()>& action) {
  struct Call {
    const std::function<void()>& action;
    std::exception_ptr failure{};
  } call{action};
  const auto run = [](GstGLContext*, gpointer data) {
    Call& given = *static_cast<Call*>(data);
    try {
      given.action();
    } catch (...) {
      given.failure = std::current_exception();
    }
  };
  gstgl().gst_gl_context_thread_add(context, run, &call);
  if (call.failure) std::rethrow_exception(call.failure);
}

}  // namespace gpufilters
