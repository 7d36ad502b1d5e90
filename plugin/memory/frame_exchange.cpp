#include "memory/frame_exchange.hpp"

#include <cstring>

#include "memory/host_frame.hpp"

namespace gpufilters {
namespace {

/// In an allocation query, it says that the frames go to one of these elements, and so need no download. It
/// is only a hint: a map downloads anyway.
GType consumer_hint() {
  static const GType type = [] {
    std::array<const gchar*, 2> tags = {GST_META_TAG_MEMORY_STR, nullptr};
    return gst_meta_api_type_register("GstGpuFiltersConsumerAPI", tags.data());
  }();
  return type;
}

/// Kernels count bytes in 32 bits.
bool is_addressable(const FrameInfo& frame) {
  return !has_negative_stride(frame) && frame.end() <= UINT32_MAX;
}

/// A foreign frame that a CPU device reads where it lies.
struct HostLoan {
  HostLoan(GstBuffer* buffer, const VideoFormat& format, const FrameInfo& frame)
      : host(buffer, format, frame) {}

  HostFrame host;
  std::unique_ptr<Buffer> memory;
};

}  // namespace

FrameExchange::FrameExchange(std::shared_ptr<Engine> engine, std::shared_ptr<const CudaBridge> cuda,
                             const FailureHandler& on_failure)
    : engine_(std::move(engine)),
      cuda_(std::move(cuda)),
      input_allocator_(make_frame_allocator(engine_, on_failure)),
      output_allocator_(make_frame_allocator(engine_, on_failure)) {}

void FrameExchange::set_caps(GstCaps* input, GstCaps* output) {
  input_ = VideoFormat::of(input);
  output_ = VideoFormat::of(output);
  output_caps_ = share(output);
  outputs_.reset();
  // A pool hands out its oldest buffer, so the host fills one frame while the ones before it are uploaded.
  staging_.emplace(make_frame_pool(input_allocator_.get()), input, kFramesInFlight);
}

void FrameExchange::decide_allocation(GstQuery* query) {
  const auto lists = [query](GType api) {
    return gst_query_find_allocation_meta(query, api, nullptr) != FALSE;
  };
  consumer_ = {lists(consumer_hint()), lists(GST_VIDEO_META_API_TYPE), lists(GST_VIDEO_CROP_META_API_TYPE)};

  GstBufferPool* first = nullptr;
  guint minimum = 0;
  if (gst_query_get_n_allocation_pools(query) > 0) {
    gst_query_parse_nth_allocation_pool(query, 0, &first, nullptr, &minimum, nullptr);
  }
  Ref<GstBufferPool> pool(first);
  outputs_.reset();
  if (!output_.in_cuda_memory) {
    pool = make_frame_pool(output_allocator_.get());
  } else if (!pool || !cuda_->can_use(pool.get())) {
    pool = cuda_->make_pool();
  }
  outputs_.emplace(std::move(pool), output_caps_.get(), minimum);
}

void FrameExchange::propose_allocation(GstQuery* query, bool passes_buffers_on) const {
  GstCaps* caps = nullptr;
  gboolean needs_pool = FALSE;
  gst_query_parse_allocation(query, &caps, &needs_pool);
  const VideoFormat format = VideoFormat::of(caps);

  Ref<GstBufferPool> pool;
  guint size = format.video.size;
  if (needs_pool && (cuda_ || !format.in_cuda_memory)) {
    pool = format.in_cuda_memory ? cuda_->make_pool() : make_frame_pool(input_allocator_.get());
    size = configure_pool(pool.get(), caps, kFramesInFlight);
  }
  gst_query_add_allocation_pool(query, pool.get(), size, kFramesInFlight, 0);

  const Consumer promised = passes_buffers_on ? consumer_ : Consumer{true, true, true};
  if (promised.is_ours) gst_query_add_allocation_meta(query, consumer_hint(), nullptr);
  if (promised.reads_video_meta || format.in_cuda_memory)
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
  if (promised.reads_crop_meta) gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);
}

bool FrameExchange::keeps_format() const {
  return !needs_conversion(input_.frame, output_.frame) && input_.in_cuda_memory == output_.in_cuda_memory &&
         input_.frame.geometry() == output_.frame.geometry();
}

bool FrameExchange::can_pass_on(GstBuffer* buffer) const {
  const FrameInfo frame = input_.frame_in(buffer);
  const bool layout_suits =
      frame.planes == output_.frame.planes || consumer_.reads_video_meta || output_.in_cuda_memory;
  return keeps_format() && layout_suits &&
         (consumer_.reads_crop_meta || (frame.crop_x == 0 && frame.crop_y == 0));
}

bool FrameExchange::can_change_in_place(GstBuffer* buffer) const {
  return own_storage(buffer) != nullptr && gst_buffer_is_writable(buffer) &&
         gst_buffer_is_all_memory_writable(buffer) && keeps_format() && !output_.in_cuda_memory &&
         !output_.has_padding() && input_.frame_in(buffer) == input_.frame;
}

MirroredBuffer* FrameExchange::own_storage(GstBuffer* buffer) const {
  MirroredBuffer* storage = storage_of(buffer);
  return storage != nullptr && &storage->device() == &engine_->device() ? storage : nullptr;
}

BoundFrame FrameExchange::read(GstBuffer* buffer, std::vector<EventPtr>& after) {
  const FrameInfo frame = input_.frame_in(buffer);
  if (!is_addressable(frame)) return read_foreign(buffer, frame, after);
  if (MirroredBuffer* storage = own_storage(buffer))
    return {&storage->begin_read(*engine_, after), frame, storage};
  if (!cuda_ || !cuda_->can_map(buffer)) return read_foreign(buffer, frame, after);
  BoundFrame bound = map_cuda(buffer, frame, GST_MAP_READ, after);
  bound.loan = bound.cuda;
  return bound;
}

BoundFrame FrameExchange::map_cuda(GstBuffer* buffer, const FrameInfo& frame, GstMapFlags access,
                                   std::vector<EventPtr>& after) {
  auto mapping = std::make_shared<CudaMapping>(engine_->device(), buffer, access);
  after.push_back(mapping->earlier_work());
  return {.memory = &mapping->memory(), .info = frame, .cuda = mapping};
}

BoundFrame FrameExchange::read_foreign(GstBuffer* buffer, const FrameInfo& frame,
                                       std::vector<EventPtr>& after) {
  auto loan = std::make_shared<HostLoan>(buffer, input_, frame);
  const HostFrame& host = loan->host;
  const DeviceInfo& device = engine_->device().info();
  if (device.shares_host_memory && device.shape == Shape::Cpu && host.is_contiguous() &&
      is_addressable(host.frame()) && reinterpret_cast<std::uintptr_t>(host.base()) % 4 == 0) {
    loan->memory = engine_->device().wrap_host_memory(host.base(), host.frame().end());
    return {.memory = loan->memory.get(), .info = host.frame(), .loan = loan};
  }

  Ref<GstBuffer> copy = staging_->acquire();
  MirroredBuffer* storage = storage_of(copy.get());
  std::byte* target = storage->write_on_host();
  if (input_.has_padding()) std::memset(target, 0, storage->size());
  host.copy_to(target, input_.frame);
  return {&storage->begin_read(*engine_, after), input_.frame, storage, std::move(copy)};
}

BoundFrame FrameExchange::new_output(std::vector<EventPtr>& after) {
  if (!outputs_) throw StreamError("A frame came before the output was negotiated. Send caps first.");
  Ref<GstBuffer> buffer = outputs_->acquire();
  BoundFrame bound{.info = output_.frame, .storage = storage_of(buffer.get())};
  if (bound.storage != nullptr) {
    bound.memory = &bound.storage->begin_write(after);
  } else {
    bound = map_cuda(buffer.get(), output_.frame_in(buffer.get()), GST_MAP_WRITE, after);
  }
  bound.buffer = std::move(buffer);
  return bound;
}

EventPtr FrameExchange::publish(BoundFrame& frame, const EventPtr& done) {
  if (frame.cuda) {
    frame.cuda->publish(*done);
    frame.cuda.reset();
    return done;
  }
  frame.storage->end_write(engine_, done);
  return consumer_.is_ours ? done : frame.storage->start_download();
}

}  // namespace gpufilters
