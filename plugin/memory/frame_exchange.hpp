#pragma once

#include <optional>

#include "memory/allocator.hpp"
#include "memory/cuda_bridge.hpp"
#include "memory/pool.hpp"
#include "memory/video_format.hpp"

namespace gpufilters {

/// The most frames that one element has on the device at once: one each for upload, kernels and download.
inline constexpr guint kFramesInFlight = 3;

/// A buffer's frame where kernels can reach it.
struct BoundFrame {
  [[nodiscard]] FrameIn<Buffer> frame() const { return {*memory, info}; }

  const Buffer* memory = nullptr;
  FrameInfo info{};
  MirroredBuffer* storage = nullptr;  ///< If the memory is ours.
  Ref<GstBuffer> buffer{};            ///< If it is a new one: an output, or the copy of a foreign input.
  std::shared_ptr<CudaMapping> cuda{};
  std::shared_ptr<void> loan{};  ///< Someone else's memory: keep this until the kernels are done.
};

/// What the element downstream said in its allocation query.
struct Consumer {
  bool is_ours = false;
  bool reads_video_meta = false;
  bool reads_crop_meta = false;
};

/// Gets one element's frames to the device and back, in whatever memory its neighbours use. For the streaming
/// thread.
class FrameExchange {
 public:
  FrameExchange(std::shared_ptr<Engine> engine, std::shared_ptr<const CudaBridge> cuda,
                const FailureHandler& on_failure);

  void set_caps(GstCaps* input, GstCaps* output);
  [[nodiscard]] const VideoFormat& input() const { return input_; }
  [[nodiscard]] const VideoFormat& output() const { return output_; }

  void decide_allocation(GstQuery* query);
  /// An element that passes buffers on promises upstream only what its own consumer can take.
  void propose_allocation(GstQuery* query, bool passes_buffers_on) const;
  [[nodiscard]] const Consumer& consumer() const { return consumer_; }

  /// Whether the output caps describe the input as well.
  [[nodiscard]] bool keeps_format() const;
  /// Whether downstream can take this very buffer.
  [[nodiscard]] bool can_pass_on(GstBuffer* buffer) const;
  /// Whether kernels can change this buffer's frame on the device and leave an output as good as a new one.
  [[nodiscard]] bool can_change_in_place(GstBuffer* buffer) const;

  /// These add what the kernels must wait for to `after`.
  BoundFrame read(GstBuffer* buffer, std::vector<EventPtr>& after);
  BoundFrame new_output(std::vector<EventPtr>& after);
  /// Hands a written frame over once its kernels are submitted. Returns the end of all work on it.
  EventPtr publish(BoundFrame& frame, const EventPtr& done);

 private:
  [[nodiscard]] MirroredBuffer* own_storage(GstBuffer* buffer) const;
  BoundFrame map_cuda(GstBuffer* buffer, const FrameInfo& frame, GstMapFlags access,
                      std::vector<EventPtr>& after);
  BoundFrame read_foreign(GstBuffer* buffer, const FrameInfo& frame, std::vector<EventPtr>& after);

  std::shared_ptr<Engine> engine_;
  std::shared_ptr<const CudaBridge> cuda_;
  Ref<GstAllocator> input_allocator_;
  Ref<GstAllocator> output_allocator_;
  Ref<GstCaps> output_caps_;
  VideoFormat input_;
  VideoFormat output_;
  Consumer consumer_;
  std::optional<ActivePool> staging_;
  std::optional<ActivePool> outputs_;
};

}  // namespace gpufilters
