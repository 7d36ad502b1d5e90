#include "memory/frame_exchange.hpp"

#include <algorithm>

#include "memory/allocator.hpp"

namespace gpufilters {

FrameExchange::FrameExchange(Opening opening) {
  auto kinds = kMemoryKinds;
  std::stable_partition(kinds.begin(), kinds.end(), std::not_fn(&MemoryKind::is_system));
  for (const MemoryKind* kind : kinds) {
    if (std::unique_ptr<Port> port = kind->open(opening)) ports_.emplace_back(kind, std::move(port));
  }
  engine_ = opening.engine();
}

std::vector<const MemoryKind*> FrameExchange::kinds() const {
  std::vector<const MemoryKind*> kinds;
  std::ranges::copy_if(kMemoryKinds, std::back_inserter(kinds),
                       [this](const MemoryKind* kind) { return port_of(kind); });
  return kinds;
}

bool FrameExchange::answer_context_query(GstQuery* query) const {
  return std::ranges::any_of(ports_, [query](const auto& each) { return each.second->answer(query); });
}

bool FrameExchange::is_direct(const MemoryKind& kind) const {
  Port* port = port_of(&kind);
  return port != nullptr && port->is_direct();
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
  consumer_ = Consumer::of(query);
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
  Consumer promised = passes_buffers_on(treatment)
                          ? consumer_
                          : Consumer{.is_ours = true, .reads_video_meta = true, .reads_crop_meta = true};

  Port* port = port_of(format.memory);
  const Ref<GstBufferPool> pool = needs_pool && port != nullptr ? port->input_pool() : nullptr;
  const guint minimum = kFramesInFlight + promised.buffers_held;
  const guint size = pool ? configure_pool(pool.get(), caps, minimum) : format.video.size;
  gst_query_add_allocation_pool(query, pool.get(), size, minimum, 0);

  promised.reads_video_meta |= !format.memory->is_system();
  promised.is_application = false;
  promised.tell(query);
  if (port != nullptr) port->propose_metas(query);
}

bool FrameExchange::is_own_frame(GstBuffer* buffer) const {
  const MirroredBuffer* storage = storage_of(buffer);
  return storage != nullptr && &storage->device() == &engine_->device() && is_sole_owner(buffer);
}

bool FrameExchange::suits_consumer(GstBuffer* buffer) const {
  if (consumer_.is_application && !is_own_frame(buffer)) return false;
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
