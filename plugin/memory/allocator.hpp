// Frames as GstMemory. It travels under plain video caps and anyone can map it; only a map waits for the
// device.
#pragma once

#include "device/mirrored_buffer.hpp"
#include "memory/gst_ref.hpp"
#include "memory/video_format.hpp"

namespace gpufilters {

/// The most frames that one element has the device work on at once: one each for upload, kernels and
/// download.
inline constexpr guint kFramesInFlight = 3;

/// Told, from any thread and at any time, that a frame could not be given to the host.
using FailureHandler = std::function<void(const std::exception&)>;

/// It uses freed frames of the latest size again, until `stop_recycling`. A frame whose device work failed
/// maps as black, and `on_failure` is told.
Ref<GstAllocator> make_frame_allocator(std::shared_ptr<Engine> engine, FailureHandler on_failure);
void stop_recycling(GstAllocator* allocator);

/// An element answers a context query of this type with its allocator for input, in the field "allocator".
inline constexpr const char* kAllocatorContextType = "gst.gpufilters.allocator";

/// That which was given to make_frame_allocator.
const std::shared_ptr<Engine>& engine_of(GstAllocator* allocator);

enum class Filler { Host, Device };

/// `allocator` is from make_frame_allocator. The buffer has `format.video.size` bytes, and belongs to no
/// pool.
Ref<GstBuffer> allocate_frame(GstAllocator* allocator, const VideoFormat& format, Filler filler,
                              bool has_video_meta = true);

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
