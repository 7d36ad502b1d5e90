// Frames in GL textures, to and from a CUDA device on the same GPU.
#pragma once

#include "device/cuda/backend.hpp"
#include "device/engine.hpp"
#include "memory/gl/gstgl.hpp"
#include "video/frame.hpp"

namespace gpufilters {

/// The context of a buffer that has a 2D texture of that one context for each of `planes`. Otherwise null.
GstGLContext* context_of_textures(GstBuffer* buffer, int planes);

/// Brings the textures up to date with what the host has written, so that a sync point can follow that.
void upload_textures(GstBuffer* buffer);

/// Such a buffer's textures, while an engine has them. Call everything but the destructor on their context's
/// thread.
class LentTextures : public Resource {
 public:
  /// Null if CUDA cannot reach one of them.
  static std::unique_ptr<LentTextures> of(GstBuffer* buffer, const FrameInfo& frame, Engine& engine,
                                          cuda::GlBridge& bridge, cuda::GlBridge::Way way);

  /// Copies to or from the frame in `memory`, among the engine's kernels.
  virtual Moment copy(const Buffer& memory, Moments after) = 0;
  /// GL's later commands follow the engine's work so far.
  virtual void give_back() = 0;
};

}  // namespace gpufilters
