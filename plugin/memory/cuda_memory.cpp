// Frames in GStreamer's CUDAMemory, and the context that they share with the rest of the pipeline.
#include <algorithm>

#include "device/cuda/backend.hpp"
#include "device/registry.hpp"
#include "memory/gstcuda.hpp"
#include "memory/kind.hpp"

namespace gpufilters {
namespace {

/// From the application, a neighbour or the bins above, in that order.
Ref<GstContext> find_context(GstElement* element) {
  if (GstContext* given = gst_element_get_context(element, kCudaContextType)) return Ref<GstContext>(given);
  for (const char* name : {"src", "sink"}) {
    const Ref<GstPad> pad(gst_element_get_static_pad(element, name));
    const Ref<GstQuery> query(gst_query_new_context(kCudaContextType));
    GstContext* answer = nullptr;
    if (gst_pad_peer_query(pad.get(), query.get())) gst_query_parse_context(query.get(), &answer);
    if (answer != nullptr) return share(answer);
  }
  gst_element_post_message(element, gst_message_new_need_context(GST_OBJECT(element), kCudaContextType));
  return Ref<GstContext>(gst_element_get_context(element, kCudaContextType));
}

Ref<GstObject> cuda_context_in(GstContext* context) {
  const GValue* value = gst_structure_get_value(gst_context_get_structure(context), kCudaContextType);
  return value != nullptr && G_VALUE_HOLDS_OBJECT(value) ? share(GST_OBJECT(g_value_get_object(value)))
                                                         : nullptr;
}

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
  ~Mapping() { gst_buffer_unmap(buffer_.get(), &map_); }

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

/// The stream of the latest frame on one pad. A pool's frames all have the same.
class BorrowedStream {
 public:
  /// Null if `stream` is.
  const std::shared_ptr<Timeline>& timeline(const Device& device, void* stream) {
    if (stream != stream_)
      timeline_ =
          stream != nullptr ? std::make_shared<Timeline>(cuda::borrow_stream(device, stream)) : nullptr;
    stream_ = stream;
    return timeline_;
  }

 private:
  void* stream_ = nullptr;
  std::shared_ptr<Timeline> timeline_;
};

class CudaPort final : public Port {
 public:
  CudaPort(std::shared_ptr<Device> device, Ref<GstObject> context)
      : device_(std::move(device)), context_(std::move(context)) {}

  bool answer(GstQuery* query) const override {
    const gchar* type = nullptr;
    if (!gst_query_parse_context_type(query, &type) || std::string_view(type) != kCudaContextType)
      return false;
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

  std::optional<Lease> acquire(GstBuffer* buffer, const VideoFormat& format, Access access,
                               Moments& after) override {
    if (access == Access::Change || !can_map(buffer)) return std::nullopt;
    const FrameInfo frame = format.frame_in(buffer);
    if (!is_addressable(frame)) return std::nullopt;

    const bool reads = access == Access::Read;
    auto mapping = std::make_shared<Mapping>(*device_, buffer, reads ? GST_MAP_READ : GST_MAP_WRITE);
    const auto stream = (reads ? input_stream_ : output_stream_).timeline(*device_, mapping->stream());
    if (stream) after.push_back(stream->submit({}, [] {}));
    if (reads)
      return Lease{{mapping->memory(), frame}, [](const Moment& kernels, bool) { return kernels; }, mapping};

    // The mapping ends with the lease, before the frame is pushed.
    return Lease{{mapping->memory(), frame}, [mapping, stream](const Moment& kernels, bool) {
                   if (stream) {
                     stream->submit({kernels}, [] {});
                   } else {
                     kernels.wait();
                   }
                   return kernels;
                 }};
  }

 private:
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
  Ref<GstObject> context_;  ///< A GstCudaContext.
  BorrowedStream input_stream_;
  BorrowedStream output_stream_;
};

/// Null unless the context is on a GPU that the element may take.
std::shared_ptr<Device> device_in(GstObject* context, const Opening& opening) {
  std::shared_ptr<Device> device =
      cuda::adopt(gstcuda()->context_get_handle(context), std::shared_ptr<GstObject>(share(context)));
  const std::vector<DeviceInfo> allowed =
      opening.takes_any_index ? survey(Backend::Cuda).devices : std::vector{opening.chosen};
  return std::ranges::count(allowed, device->info()) > 0 ? device : nullptr;
}

/// Takes the pipeline's context if it suits. Otherwise it gives the pipeline the chosen device's primary one.
std::unique_ptr<Port> open(Opening& opening) {
  const GstCuda* api = opening.chosen.backend == Backend::Cuda ? gstcuda() : nullptr;
  if (api == nullptr) return nullptr;
  const Ref<GstContext> found = find_context(opening.element);
  Ref<GstObject> context = found ? cuda_context_in(found.get()) : nullptr;
  if (context) opening.device = device_in(context.get(), opening);
  if (opening.device) return std::make_unique<CudaPort>(opening.device, std::move(context));

  opening.device = open_device(opening.chosen);
  const cuda::NativeHandles handles = cuda::native_handles(*opening.device);
  context.reset(api->context_new_wrapped(handles.context, handles.device));
  if (!context) return nullptr;
  // The wrapper does not own the context, and other elements may keep it for longer than this one lives.
  g_object_set_data_full(G_OBJECT(context.get()), "gpufilters-device", new std::shared_ptr(opening.device),
                         [](gpointer kept) { delete static_cast<std::shared_ptr<Device>*>(kept); });
  if (!found) {
    gst_element_post_message(opening.element, gst_message_new_have_context(GST_OBJECT(opening.element),
                                                                           api->context_for(context.get())));
  }
  return std::make_unique<CudaPort>(opening.device, std::move(context));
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
