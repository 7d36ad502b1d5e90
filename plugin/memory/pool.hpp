#pragma once

#include "memory/gst_ref.hpp"

namespace gpufilters {

/// The most frames that one element has the device work on at once: one each for upload, kernels and
/// download.
inline constexpr guint kFramesInFlight = 3;

/// Who fills a pool's frames. Many producers crash on a buffer that cannot be mapped, so they get none.
enum class Filler { Host, Device };

/// A pool of frames in GStreamer's default layout. They come from `allocator`, whichever one its
/// configuration names. It has no alignment option, so decoders copy into its frames and keep none of them
/// mapped.
Ref<GstBufferPool> make_frame_pool(GstAllocator* allocator, Filler filler);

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
