#pragma once

#include <optional>

namespace gpufilters {

/// While any thread captures a CUDA graph, another's allocation or wait fails, and ends that capture. The
/// calling thread is exempt for as long as this lives. It starts no driver. The back end has one around each
/// of its calls, so it is for those that GStreamer's CUDA library makes on our behalf.
class BesideCaptures {
 public:
  BesideCaptures();
  BesideCaptures(const BesideCaptures&) = delete;
  BesideCaptures& operator=(const BesideCaptures&) = delete;
  ~BesideCaptures();

 private:
  static inline thread_local bool is_exempt_ = false;
  std::optional<int> outer_mode_;  ///< Only the thread's outermost has one.
};

}  // namespace gpufilters
