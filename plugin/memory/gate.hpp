#pragma once

#include <optional>

#include "device/mirrored_buffer.hpp"
#include "memory/gst_ref.hpp"
#include "memory/video_format.hpp"

namespace gpufilters {

enum class Access {
  Read,
  Keep,  ///< Read, and perhaps again with a later frame. Memory that its owner may be waiting for is copied.
  Change,  ///< Read and written where it lies, which only its one owner may do.
  Write,   ///< It is a new frame of this pad's.
};

/// A buffer's frame where kernels can reach it.
struct Lease {
  static Lease to_read(const std::shared_ptr<Engine>& engine, MirroredBuffer& storage,
                       const FrameInfo& frame);
  /// Bytes that hold no sample become 0.
  static Lease to_write(const std::shared_ptr<Engine>& engine, MirroredBuffer& storage,
                        const FrameInfo& frame);

  FrameIn<Buffer> frame;
  Moments after;  ///< What the kernels must wait for.
  /// Is called once the kernels are submitted. `host_is_next` says that a written frame had best start for
  /// the host. Returns the end of all work on the frame.
  std::function<Moment(const Moment& kernels, bool host_is_next)> release{};
  std::shared_ptr<void> loan{};  ///< Someone else's memory: keep this until the kernels are done.
  Ref<GstBuffer> copy{};         ///< If the frame is in a buffer of ours in place of its own, that one.
};

/// One kind of memory at one pad. All but `answer` are for the streaming thread.
class Gate : public Resource {
 public:
  /// Answers a query for a context that goes with this memory, and no other.
  virtual bool answer(GstQuery* /*query*/) const { return false; }
  /// Whether frames reach downstream in this memory without crossing the bus.
  virtual bool is_direct() { return false; }
  /// Adds the metas that go with this memory to an allocation query.
  virtual void propose_metas(GstQuery* /*query*/) const {}

  /// Pools that are yet to be configured. With no input pool, upstream makes its own. With no output pool,
  /// frames come from the pad's allocator. `offered` is downstream's, or null.
  virtual Ref<GstBufferPool> input_pool() { return nullptr; }
  virtual Ref<GstBufferPool> output_pool(Ref<GstBufferPool> /*offered*/) { return nullptr; }

  /// Empty if it cannot give that access to this buffer.
  virtual std::optional<Lease> acquire(GstBuffer* buffer, const VideoFormat& format, Access access) = 0;
};

/// Makes a pad's gate, given that pad's allocator of frames, which outlives it.
using GateMaker = std::function<std::unique_ptr<Gate>(GstAllocator*)>;

/// An extra chroma row counts, since a progressive frame of a mixed stream leaves it unwritten.
inline bool has_padding(const MirroredBuffer& storage, const FrameInfo& frame) {
  return storage.size() != frame.sample_bytes() || frame.has_extra_row;
}

}  // namespace gpufilters
