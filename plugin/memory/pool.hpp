#pragma once

#include "memory/gst_ref.hpp"

namespace gpufilters {

/// A pool of frames in GStreamer's default layout, for upstream to fill on the host. They come from
/// `allocator`, whichever one its configuration names. It has no alignment option, so decoders copy into its
/// frames and keep none of them mapped.
Ref<GstBufferPool> make_frame_pool(GstAllocator* allocator);

/// The same frame in a buffer that does not keep such a pool, and its two file descriptors, alive. A pool
/// that has a maximum keeps count of its buffers, so they stay.
Ref<GstBuffer> detach_from_pool(Ref<GstBuffer> buffer);

/// Sets any pool up for `caps`, with video metas and no maximum. Returns the size of its buffers.
guint configure_pool(GstBufferPool* pool, GstCaps* caps, guint minimum);

/// An active pool, which stops when this goes. Buffers that are still out stay valid.
class ActivePool {
 public:
  ActivePool(Ref<GstBufferPool> pool, GstCaps* caps, guint minimum);
  ActivePool(const ActivePool&) = delete;
  ActivePool& operator=(const ActivePool&) = delete;
  ~ActivePool() { gst_buffer_pool_set_active(pool_.get(), FALSE); }

  Ref<GstBuffer> acquire();

 private:
  Ref<GstBufferPool> pool_;
};

}  // namespace gpufilters
