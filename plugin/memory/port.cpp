#include "memory/port.hpp"

#include <algorithm>
#include <list>

#include "device/registry.hpp"
#include "memory/pipeline_context.hpp"

namespace gpufilters {

Gateway::Gateway(Opening opening, FailureHandler on_failure) : on_failure_(std::move(on_failure)) {
  for (const MemoryKind* kind : kMemoryKinds) {
    GateMaker maker = kind->open(opening);
    if (!maker) continue;
    kinds_.push_back(kind);
    makers_.push_back(std::move(maker));
  }
  engine_ = std::make_shared<Engine>(opening.device ? opening.device : open_device(opening.chosen));
}

Port::Port(const Gateway& gateway) : allocator_(make_frame_allocator(gateway.engine_, gateway.on_failure_)) {
  for (std::size_t i = 0; i < gateway.kinds_.size(); ++i)
    gates_.emplace_back(gateway.kinds_[i], gateway.makers_[i](allocator_.get()));
  std::stable_partition(gates_.begin(), gates_.end(),
                        [](const auto& each) { return !each.first->is_system(); });
}

bool Port::answer(GstQuery* query) const {
  if (!asks_for_context(query, kAllocatorContextType))
    return std::ranges::any_of(gates_, [query](const auto& each) { return each.second->answer(query); });
  const Ref<GstContext> context(gst_context_new(kAllocatorContextType, FALSE));
  gst_structure_set(gst_context_writable_structure(context.get()), "allocator", GST_TYPE_ALLOCATOR,
                    allocator_.get(), nullptr);
  gst_query_set_context(query, context.get());
  return true;
}

void Port::set_format(const VideoFormat& format) {
  const VideoFormat before = std::exchange(format_, format);
  if (before.frame.format != nullptr && before.video.size != format_.video.size)
    engine()->expect_new_sizes(true);
}

bool Port::owns(GstBuffer* buffer) const {
  const MirroredBuffer* storage = storage_of(buffer);
  return storage != nullptr && &storage->device() == &engine()->device() && is_sole_owner(buffer);
}

Gate* Port::gate_of(const MemoryKind* kind) const {
  const auto found = std::ranges::find(gates_, kind, [](const auto& each) { return each.first; });
  return found != gates_.end() ? found->second.get() : nullptr;
}

std::shared_ptr<const KeptFrame> KeptFrame::of(GstBuffer* buffer, const Lease& lease,
                                               const VideoFormat& format) {
  // Of our own, only the memory, so that a pool gets its buffer back.
  Ref<GstBuffer> kept = lease.copy ? share(lease.copy.get())
                        : storage_of(buffer) == nullptr
                            ? share(buffer)
                            : Ref<GstBuffer>(gst_buffer_copy_region(buffer, GST_BUFFER_COPY_MEMORY, 0, -1));
  return std::make_shared<KeptFrame>(KeptFrame{std::move(kept), format.as_flagged(lease.frame.info, buffer)});
}

void InputPort::propose_allocation(GstQuery* query, Consumer promised) const {
  GstCaps* caps = nullptr;
  gboolean needs_pool = FALSE;
  gst_query_parse_allocation(query, &caps, &needs_pool);
  const VideoFormat format = VideoFormat::of(caps);
  Gate* gate = gate_of(format.memory);
  const Ref<GstBufferPool> pool = needs_pool && gate != nullptr ? gate->input_pool() : nullptr;
  const guint minimum = kFramesInFlight + promised.buffers_held;
  const guint size = pool ? configure_pool(pool.get(), caps, minimum) : format.video.size;
  gst_query_add_allocation_pool(query, pool.get(), size, minimum, 0);

  promised.reads_video_meta |= !format.memory->is_system();
  promised.is_application = false;
  promised.tell(query);
  if (gate != nullptr) gate->propose_metas(query);
}

Lease InputPort::read(GstBuffer* buffer, Access access) const {
  for (const auto& [kind, gate] : gates_) {
    if (std::optional<Lease> lease = gate->acquire(buffer, format_, access)) return std::move(*lease);
  }
  throw std::logic_error("system memory did not read a buffer");
}

Lease InputPort::read(const KeptFrame& frame) const {
  MirroredBuffer* storage = storage_of(frame.buffer.get());
  return storage != nullptr && &storage->device() == &engine()->device()
             ? Lease::to_read(engine(), *storage, frame.info)
             : read(frame.buffer.get());
}

std::optional<Lease> InputPort::change(GstBuffer* buffer) const {
  return gate_of(format_.memory)->acquire(buffer, format_, Access::Change);
}

bool OutputPort::is_direct(const MemoryKind& kind) const {
  Gate* gate = gate_of(&kind);
  return gate != nullptr && gate->is_direct();
}

void OutputPort::decide_allocation(GstQuery* query) {
  consumer_ = Consumer::of(query);
  GstBufferPool* offered = nullptr;
  if (gst_query_get_n_allocation_pools(query) > 0)
    gst_query_parse_nth_allocation_pool(query, 0, &offered, nullptr, &consumer_.buffers_held, nullptr);
  pool_.reset();
  GstCaps* caps = nullptr;
  gst_query_parse_allocation(query, &caps, nullptr);
  if (Ref<GstBufferPool> pool = gate_of(format_.memory)->output_pool(Ref<GstBufferPool>(offered)))
    pool_.emplace(std::move(pool), caps, consumer_.buffers_held);
}

bool OutputPort::can_pass_on(GstBuffer* buffer, const VideoFormat& input) const {
  if (consumer_.is_application && !owns(buffer)) return false;
  const bool layout_suits = input.frame_in(buffer).planes == format_.frame.planes ||
                            consumer_.reads_video_meta || !format_.memory->is_system();
  return layout_suits && (consumer_.reads_crop_meta || !input.is_part_of(buffer));
}

void OutputPort::reserve(const VideoFormat& coming) const {
  if (coming.video.size == format_.video.size) return;
  // The engine keeps what is let go here for the frames themselves.
  engine()->expect_new_sizes(true);
  std::list<MirroredBuffer> frames;
  while (frames.size() < kFramesInFlight) {
    MirroredBuffer& frame = frames.emplace_back(engine(), coming.video.size);
    frame.reserve_device();
    if (!consumer_.is_ours && coming.memory->is_system()) frame.reserve_host();
  }
}

Ref<GstBuffer> OutputPort::new_frame() {
  if (format_.memory->is_system()) return allocate_frame(allocator_.get(), format_, Filler::Device);
  if (!pool_) throw StreamError("A frame came before the output was negotiated. Send caps first.");
  return pool_->acquire();
}

Lease OutputPort::write(GstBuffer* new_frame) const {
  return gate_of(format_.memory)->acquire(new_frame, format_, Access::Write).value();
}

}  // namespace gpufilters
