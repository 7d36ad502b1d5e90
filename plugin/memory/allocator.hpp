// Frames as GstMemory. It travels under plain video caps and anyone can map it; only a map waits for the
// device.
#pragma once

#include <functional>

#include "device/mirrored_buffer.hpp"
#include "memory/gst_ref.hpp"
#include "video/frame.hpp"

namespace gpufilters {

/// Told, from any thread and at any time, that a map found its frame's device work failed. The frame maps as
/// black.
using FailureHandler = std::function<void(const std::exception&)>;

/// It keeps a few freed frames for the next pool, since some decoders ask for a new one with every frame.
Ref<GstAllocator> make_frame_allocator(std::shared_ptr<Engine> engine, FailureHandler on_failure);

/// `allocator` is from make_frame_allocator, and `size` covers the frame.
Ref<GstMemory> allocate_frame(GstAllocator* allocator, const FrameInfo& frame, std::size_t size);

/// The bytes of a buffer that is one whole memory of ours; otherwise null.
MirroredBuffer* storage_of(GstBuffer* buffer);

}  // namespace gpufilters
