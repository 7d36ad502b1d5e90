#include "memory/frame_exchange.hpp"

#include <algorithm>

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

}  // namespace

FrameExchange::FrameExchange(Opening opening) {
  for (auto kind = kMemoryKinds.rbegin(); kind != kMemoryKinds.rend(); ++kind) {
    if (std::unique_ptr<Port> port = (*kind)->open(opening)) ports_.emplace_back(*kind, std::move(port));
  }
  engine_ = opening.engine();
}

std::vector<const MemoryKind*> FrameExchange::kinds() const {
  std::vector<const MemoryKind*> kinds;
  for (const auto& [kind, port] : ports_) kinds.insert(kinds.begin(), kind);
  return kinds;
}

bool FrameExchange::answer_context_query(GstQuery* query) const {
  return std::ranges::any_of(ports_, [query](const auto& each) { return each.second->answer(query); });
}

Port* FrameExchange::port_of(const MemoryKind* kind) const {
  const auto found = std::ranges::find(ports_, kind, [](const auto& each) { return each.first; });
  return found != ports_.end() ? found->second.get() : nullptr;
}

void FrameExchange::set_caps(GstCaps* input, GstCaps* output) {
  input_ = VideoFormat::of(input);
  output_ = VideoFormat::of(output);
  output_caps_ = share(output);
  outputs_.reset();
  for (const auto& [kind, port] : ports_) port->set_input(input);
}

void FrameExchange::decide_allocation(GstQuery* query) {
  const auto lists = [query](GType api) {
    return gst_query_find_allocation_meta(query, api, nullptr) != FALSE;
  };
  consumer_ = {lists(consumer_hint()), lists(GST_VIDEO_META_API_TYPE), lists(GST_VIDEO_CROP_META_API_TYPE)};
  GstBufferPool* offered = nullptr;
  if (gst_query_get_n_allocation_pools(query) > 0) {
    gst_query_parse_nth_allocation_pool(query, 0, &offered, nullptr, &consumer_.buffers_held, nullptr);
  }
  outputs_.reset();
  outputs_.emplace(port_of(output_.memory)->output_pool(Ref<GstBufferPool>(offered)), output_caps_.get(),
                   consumer_.buffers_held);
}

bool FrameExchange::keeps_format() const {
  return !needs_conversion(input_.frame, output_.frame) && input_.memory == output_.memory &&
         input_.frame.geometry() == output_.frame.geometry();
}

bool FrameExchange::passes_buffers_on(Treatment treatment) const {
  return treatment <= Treatment::Inspected && keeps_format();
}

void FrameExchange::propose_allocation(GstQuery* query, Treatment treatment) const {
  GstCaps* caps = nullptr;
  gboolean needs_pool = FALSE;
  gst_query_parse_allocation(query, &caps, &needs_pool);
  const VideoFormat format = VideoFormat::of(caps);
  const Consumer promised = passes_buffers_on(treatment) ? consumer_ : Consumer{true, true, true};

  Port* port = needs_pool ? port_of(format.memory) : nullptr;
  const Ref<GstBufferPool> pool = port != nullptr ? port->input_pool() : nullptr;
  const guint minimum = kFramesInFlight + promised.buffers_held;
  const guint size = pool ? configure_pool(pool.get(), caps, minimum) : format.video.size;
  gst_query_add_allocation_pool(query, pool.get(), size, minimum, 0);

  if (promised.is_ours) gst_query_add_allocation_meta(query, consumer_hint(), nullptr);
  if (promised.reads_video_meta || !format.memory->is_system())
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
  if (promised.reads_crop_meta) gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);
}

bool FrameExchange::suits_consumer(GstBuffer* buffer) const {
  const FrameInfo frame = input_.frame_in(buffer);
  const bool layout_suits =
      frame.planes == output_.frame.planes || consumer_.reads_video_meta || !output_.memory->is_system();
  return layout_suits && (consumer_.reads_crop_meta || (frame.crop_x == 0 && frame.crop_y == 0));
}

std::optional<Lease> FrameExchange::acquire_input(GstBuffer* buffer, Access access, Moments& after) const {
  for (const auto& [kind, port] : ports_) {
    if (access == Access::Change && kind != output_.memory) continue;
    if (std::optional<Lease> lease = port->acquire(buffer, input_, access, after)) return lease;
  }
  return std::nullopt;
}

Transaction FrameExchange::open(Ref<GstBuffer> input, Treatment treatment) {
  if (!outputs_) throw StreamError("A frame came before the output was negotiated. Send caps first.");
  GstBuffer* buffer = input.get();
  const bool passes = passes_buffers_on(treatment) && suits_consumer(buffer);
  Transaction frame(*engine_, std::move(input), consumer_.is_ours);
  if (passes && treatment == Treatment::Untouched) return frame;

  engine_->share_queue_of_this_thread();
  const bool may_change = treatment == Treatment::InPlace && keeps_format();
  if (auto lease = may_change ? acquire_input(buffer, Access::Change, frame.after_) : std::nullopt) {
    frame.target_.emplace(std::move(*lease));
    return frame;
  }
  frame.source_.emplace(acquire_input(buffer, Access::Read, frame.after_).value());
  if (passes) return frame;
  frame.output_ = outputs_->acquire();
  frame.target_.emplace(
      port_of(output_.memory)->acquire(frame.output_.get(), output_, Access::Write, frame.after_).value());
  return frame;
}

}  // namespace gpufilters
