#pragma once

#include "jobs.hpp"

namespace bench {

/// Times work on frames that are on the device, in the same way for our filters and for their peers: batches
/// of back-to-back launches between two device events, on more frames than the device's cache holds.
class Rig {
 public:
  using Launch = std::function<void(const gpufilters::Buffer& source, const gpufilters::Buffer& target)>;

  /// Every source holds `input`. `queue` outlives the rig.
  Rig(gpufilters::Device& device, gpufilters::Queue& queue, std::span<const std::uint8_t> input,
      std::size_t output_size, Launch launch);
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;
  ~Rig() { queue_.drain(); }

  /// The target of one launch. Bytes that the launch leaves alone are 255, as opaque alpha is.
  Bytes output();
  /// The first call also warms up, and sizes the batches. The figure `submit_us` is the host's share: where
  /// it is near the whole, the device is waiting for the host.
  Sample sample();
  /// One batch, which is all that a CUDA profiler sees if it does not profile from the start.
  Sample profile(int launches);

 private:
  Sample run_batch(int launches);

  gpufilters::Device& device_;
  gpufilters::Queue& queue_;
  Launch launch_;
  std::size_t output_size_;
  std::vector<std::unique_ptr<gpufilters::Buffer>> sources_;
  std::vector<std::unique_ptr<gpufilters::Buffer>> targets_;
  std::size_t next_ = 0;
  int batch_ = 0;
};

}  // namespace bench
