// Only in builds with ThreadSanitizer. GLib's mutexes and GStreamer's reference counts are atomic operations
// in libraries that it does not see into, so it would take every frame that changes threads for a race. These
// stand in front of the real functions and tell it what each one orders.

#include <dlfcn.h>
#include <gst/gst.h>
#include <gtest/gtest.h>
#include <sanitizer/tsan_interface.h>

#include <array>
#include <atomic>
#include <thread>

#define REAL(function) \
  static auto* const real = reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function))

namespace {

// A buffer's holder also holds its memories, and a view its parent. The library lets go of those unseen.
void on_counts_of(GstMiniObject* object, void (*synchronise)(void*)) {
  synchronise(&object->refcount);
  if (object->type == GST_TYPE_BUFFER) {
    for (guint i = 0; i < gst_buffer_n_memory(GST_BUFFER_CAST(object)); ++i) {
      on_counts_of(GST_MINI_OBJECT_CAST(gst_buffer_peek_memory(GST_BUFFER_CAST(object), i)), synchronise);
    }
  } else if (object->type == GST_TYPE_MEMORY && GST_MEMORY_CAST(object)->parent != nullptr) {
    on_counts_of(GST_MINI_OBJECT_CAST(GST_MEMORY_CAST(object)->parent), synchronise);
  } else if (object->type == GST_TYPE_SAMPLE && gst_sample_get_buffer(GST_SAMPLE_CAST(object)) != nullptr) {
    on_counts_of(GST_MINI_OBJECT_CAST(gst_sample_get_buffer(GST_SAMPLE_CAST(object))), synchronise);
  }
}

// Two threads that each let go of a buffer of their own are not ordered by that.
TEST(ThreadSanitizer, SeesARaceAcrossUnrelatedBuffers) {
  const auto race = [] {
    const std::array buffers = {gst_buffer_new(), gst_buffer_new()};
    static volatile int contested = 0;
    std::atomic<bool> first_is_done = false;
    std::jthread first([&] {
      contested = 1;
      gst_buffer_unref(gst_buffer_ref(buffers[0]));
      first_is_done.store(true, std::memory_order_relaxed);
    });
    while (!first_is_done.load(std::memory_order_relaxed)) continue;
    gst_buffer_unref(gst_buffer_ref(buffers[1]));
    contested = contested + 1;
    std::_Exit(1);
  };
  EXPECT_DEATH(race(), "data race");
}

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
  on_counts_of(object, __tsan_release);
  real(object);
}

// Writing to a shared memory copies it, and the library then lets go of the original unseen.
gsize gst_buffer_memset(GstBuffer* buffer, gsize offset, guint8 value, gsize size) {
  REAL(gst_buffer_memset);
  GstMemory* original = gst_buffer_get_memory(buffer, 0);
  const gsize written = real(buffer, offset, value, size);
  gst_memory_unref(original);
  return written;
}

// Only whoever frees a memory, or takes it from a pool, comes after all its earlier users.
void gst_memory_init(GstMemory* memory, GstMemoryFlags flags, GstAllocator* allocator, GstMemory* parent,
                     gsize most, gsize align, gsize offset, gsize size) {
  REAL(gst_memory_init);
  real(memory, flags, allocator, parent, most, align, offset, size);
  gst_mini_object_weak_ref(
      GST_MINI_OBJECT_CAST(memory), [](gpointer, GstMiniObject* freed) { __tsan_acquire(&freed->refcount); },
      nullptr);
}

GstFlowReturn gst_buffer_pool_acquire_buffer(GstBufferPool* pool, GstBuffer** buffer,
                                             GstBufferPoolAcquireParams* params) {
  REAL(gst_buffer_pool_acquire_buffer);
  const GstFlowReturn flow = real(pool, buffer, params);
  if (flow == GST_FLOW_OK) on_counts_of(GST_MINI_OBJECT_CAST(*buffer), __tsan_acquire);
  return flow;
}

}  // extern "C"
#pragma GCC visibility pop
