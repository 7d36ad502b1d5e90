// Only in builds with ThreadSanitizer. GLib's mutexes and GStreamer's reference counts are atomic operations
// in libraries that it does not see into, so it would take every frame that changes threads for a race. These
// stand in front of the real functions and tell it what each one orders.

#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>

#define REAL(function) \
  static auto* const real = reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function))

namespace {

// Stands for the reference counts of buffers and memories, one of which frees or recycles the others.
char last_references;

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

// Accesses inside the libraries' calls to memcpy and malloc would be judged without the locks around them.
const char* __tsan_default_options() { return "ignore_noninstrumented_modules=1"; }

void g_mutex_lock(GMutex* mutex) {
  REAL(g_mutex_lock);
  real(mutex);
  __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex* mutex) {
  REAL(g_mutex_unlock);
  __tsan_release(mutex);
  real(mutex);
}

void g_cond_wait(GCond* condition, GMutex* mutex) {
  REAL(g_cond_wait);
  __tsan_release(mutex);
  real(condition, mutex);
  __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond* condition, GMutex* mutex, gint64 deadline) {
  REAL(g_cond_wait_until);
  __tsan_release(mutex);
  const gboolean signalled = real(condition, mutex, deadline);
  __tsan_acquire(mutex);
  return signalled;
}

void g_async_queue_push(GAsyncQueue* queue, gpointer item) {
  REAL(g_async_queue_push);
  __tsan_release(queue);
  real(queue, item);
}

gpointer g_async_queue_timeout_pop(GAsyncQueue* queue, guint64 timeout) {
  REAL(g_async_queue_timeout_pop);
  gpointer item = real(queue, timeout);
  __tsan_acquire(queue);
  return item;
}

void gst_mini_object_unref(GstMiniObject* object) {
  REAL(gst_mini_object_unref);
  if (object->type == GST_TYPE_BUFFER || object->type == GST_TYPE_MEMORY) {
    __tsan_release(&last_references);
    __tsan_acquire(&last_references);
  }
  real(object);
}

GstFlowReturn gst_buffer_pool_acquire_buffer(GstBufferPool* pool, GstBuffer** buffer,
                                             GstBufferPoolAcquireParams* params) {
  REAL(gst_buffer_pool_acquire_buffer);
  const GstFlowReturn flow = real(pool, buffer, params);
  __tsan_acquire(&last_references);
  return flow;
}

}  // extern "C"
#pragma GCC visibility pop
