// Frames in GStreamer's CUDAMemory, and the context that they share with the rest of the pipeline.
#include <algorithm>

#include "device/beside_captures.hpp"
#include "device/cuda/backend.hpp"
#include "device/registry.hpp"
#include "memory/gstcuda.hpp"
#include "memory/kind.hpp"
#include "memory/pipeline_context.hpp"

namespace gpufilters {
namespace {

/// A buffer, mapped on the device for as long as this lives.
class Mapping {
 public:
  Mapping(const Device& device, GstBuffer* buffer, GstMapFlags access) {
    if (!gst_buffer_map(buffer, &map_, static_cast<GstMapFlags>(access | kMapCuda))) {
      throw DeviceError("A frame in CUDAMemory could not be mapped. Restart the pipeline.");
    }
    buffer_ = share(buffer);
    memory_ = cuda::borrow_memory(device, map_.data);
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() {
    const BesideCaptures exemption;  // It may be on any thread, and the last user of a pool that has stopped.
    gst_buffer_unmap(buffer_.get(), &map_);
    buffer_.reset();
  }

  [[nodiscard]] const Buffer& memory() const { return *memory_; }

  /// The CUstream that orders the memory's users. Null if each waits on the host for its own work.
  [[nodiscard]] void* stream() const {
    const GstCuda& api = *gstcuda();
    GstMiniObject* stream = api.memory_get_stream != nullptr ? api.memory_get_stream(map_.memory) : nullptr;
    return stream != nullptr ? api.stream_get_handle(stream) : nullptr;
  }

 private:
  Ref<GstBuffer> buffer_;
  GstMapInfo map_{};
  std::unique_ptr<Buffer> memory_;
};

class CudaGate final : public Gate {
 public:
  CudaGate(std::shared_ptr<Device> device, std::shared_ptr<GstObject> context)
      : device_(std::move(device)), context_(std::move(context)) {}

  bool answer(GstQuery* query) const override {
    if (!asks_for_context(query, kCudaContextType)) return false;
    gst_query_set_context(query, Ref<GstContext>(gstcuda()->context_for(context_.get())).get());
    return true;
  }

  Ref<GstBufferPool> input_pool() override {
    const GstCuda& api = *gstcuda();
    Ref<GstBufferPool> pool(api.buffer_pool_new(context_.get()));
    // With a stream, a frame can be pushed before it is finished. The pool keeps a configuration that it
    // refuses for want of caps.
    if (GstMiniObject* stream = api.stream_new != nullptr ? api.stream_new(context_.get()) : nullptr) {
      GstStructure* config = gst_buffer_pool_get_config(pool.get());
      api.config_set_stream(config, stream);
      gst_buffer_pool_set_config(pool.get(), config);
      gst_mini_object_unref(stream);
    }
    return pool;
  }

  Ref<GstBufferPool> output_pool(Ref<GstBufferPool> offered) override {
    const bool suits = offered &&
                       G_TYPE_CHECK_INSTANCE_TYPE(offered.get(), gstcuda()->buffer_pool_get_type()) &&
                       !gst_buffer_pool_is_active(offered.get()) &&
                       is_same_context(reinterpret_cast<GstCudaPoolStart*>(offered.get())->context);
    return suits ? std::move(offered) : input_pool();
  }

  std::optional<Lease> acquire(GstBuffer* buffer, const VideoFormat& format, Access access) override {
    if (access == Access::Change || !can_map(buffer)) return std::nullopt;
    const FrameInfo frame = format.frame_in(buffer);
    if (!is_addressable(frame)) return std::nullopt;

    const bool reads = access != Access::Write;
    auto mapping = std::make_shared<Mapping>(*device_, buffer, reads ? GST_MAP_READ : GST_MAP_WRITE);
    const std::shared_ptr<Timeline> stream = timeline_of(mapping->stream());
    Lease lease{{mapping->memory(), frame}, stream ? Moments{Batch(stream, {}).submit()} : Moments{}};
    if (reads) {
      lease.loan = mapping;
      return lease;
    }
    // The mapping ends with the lease, before the frame is pushed.
    lease.release = [mapping, stream](const Moment& kernels, bool) {
      if (stream) {
        Batch(stream, {kernels}).submit();
      } else {
        kernels.wait();
      }
      return kernels;
    };
    return lease;
  }

 private:
  /// Null if `stream` is. A pool's frames all have the same one.
  const std::shared_ptr<Timeline>& timeline_of(void* stream) {
    if (stream != stream_)
      timeline_ =
          stream != nullptr ? std::make_shared<Timeline>(cuda::borrow_stream(*device_, stream)) : nullptr;
    stream_ = stream;
    return timeline_;
  }

  [[nodiscard]] bool is_same_context(GstObject* other) const {
    return gstcuda()->context_get_handle(other) == gstcuda()->context_get_handle(context_.get());
  }

  /// CUDAMemory of another context has to be copied.
  [[nodiscard]] bool can_map(GstBuffer* buffer) const {
    // Only the video meta tells the pitch.
    if (gst_buffer_n_memory(buffer) != 1 || gst_buffer_get_video_meta(buffer) == nullptr) return false;
    GstMemory* memory = gst_buffer_peek_memory(buffer, 0);
    return gstcuda()->is_cuda_memory(memory) &&
           is_same_context(reinterpret_cast<GstCudaMemoryStart*>(memory)->context);
  }

  std::shared_ptr<Device> device_;
  std::shared_ptr<GstObject> context_;  ///< A GstCudaContext.
  void* stream_ = nullptr;
  std::shared_ptr<Timeline> timeline_;
};

/// Null unless the context is on a GPU that the element may take.
std::shared_ptr<Device> device_in(GstObject* context, const Opening& opening) {
  std::shared_ptr<Device> device =
      cuda::adopt(gstcuda()->context_get_handle(context), std::shared_ptr<GstObject>(share(context)));
  const std::vector<DeviceInfo> allowed =
      opening.takes_any_index ? survey(Backend::Cuda).devices : std::vector{opening.chosen};
  return std::ranges::count(allowed, device->info()) > 0 ? device : nullptr;
}

GateMaker gates_in(const std::shared_ptr<Device>& device, const std::shared_ptr<GstObject>& context) {
  return [device, context](GstAllocator*) { return std::make_unique<CudaGate>(device, context); };
}

/// Takes the pipeline's context if it suits. Otherwise it gives the pipeline the chosen device's primary one.
GateMaker open(Opening& opening) {
  const GstCuda* api = opening.chosen.backend == Backend::Cuda ? gstcuda() : nullptr;
  if (api == nullptr) return nullptr;
  const BesideCaptures exemption;  // The driver may have started only just now.
  const Ref<GstContext> found = find_context(opening.element, kCudaContextType);
  Ref<GstObject> context = object_in(found, kCudaContextType);
  if (context) opening.device = device_in(context.get(), opening);
  if (opening.device) return gates_in(opening.device, std::move(context));

  opening.device = open_device(opening.chosen);
  context = wrap_cuda_context(opening.device);
  if (!context) return nullptr;
  if (!found) {
    gst_element_post_message(opening.element, gst_message_new_have_context(GST_OBJECT(opening.element),
                                                                           api->context_for(context.get())));
  }
  return gates_in(opening.device, std::move(context));
}

/// Its pool aborts on any other format.
bool holds(const Format& format) {
  static constexpr auto kSinceMinorVersion = std::to_array<std::pair<guint, std::string_view>>({
      {0, " I420 YV12 NV12 NV21 Y42B Y444 YUY2 UYVY RGB BGR RGBA BGRA RGBx BGRx ARGB ABGR RGBP BGRP GBR "},
      {0, " P010_10LE P016_LE I420_10LE I422_10LE I422_12LE Y444_16LE BGR10A2_LE RGB10A2_LE "},
      {24, " P012_LE I420_12LE Y444_10LE Y444_12LE "},
      {26, " VUYA "},
      {28, " ARGB64 "},
  });
  return std::ranges::any_of(
      kSinceMinorVersion, [word = ' ' + std::string(format.name) + ' '](const auto& row) {
        return running_minor_version() >= row.first && row.second.find(word) != std::string_view::npos;
      });
}

}  // namespace

const MemoryKind kCudaMemory{.feature = "memory:CUDAMemory",
                             .holds = holds,
                             .may_go_with = [](Backend backend) { return backend != Backend::OpenCl; },
                             .open = open};

}  // namespace gpufilters
