// Frames as GstMemory. It travels under plain video caps and anyone can map it; only a map waits for the
// device.
#pragma once

#include "device/mirrored_buffer.hpp"
#include "memory/kind.hpp"

namespace gpufilters {

/// It keeps a few freed frames for the next pool, since some decoders ask for a new one with every frame.
/// A frame whose device work failed maps as black, and `on_failure` is told.
Ref<GstAllocator> make_frame_allocator(std::shared_ptr<Engine> engine, FailureHandler on_failure);

/// An element answers a context query of this type with its allocator for input, in the field "allocator".
inline constexpr const char* kAllocatorContextType = "gst.gpufilters.allocator";

/// That which was given to make_frame_allocator.
const std::shared_ptr<Engine>& engine_of(GstAllocator* allocator);

/// `allocator` is from make_frame_allocator, and `size` covers the frame.
Ref<GstMemory> allocate_frame(GstAllocator* allocator, const FrameInfo& frame, std::size_t size);

/// The bytes of a buffer that is one whole memory of ours; otherwise null.
MirroredBuffer* storage_of(GstBuffer* buffer);

/// Whether only one buffer has the memory, and nobody has it mapped.
bool is_unshared(GstMemory* memory);
/// Whether nobody but the buffer's holder can see the bytes that `storage_of` gives.
bool is_sole_owner(GstBuffer* buffer);

/// Makes sure that a map of such a buffer will have memory. False, and the failure handler told, if it
/// cannot.
bool reserve_host_side(GstBuffer* buffer);

}  // namespace gpufilters
