#include "elements/compositor/input.hpp"

namespace gpufilters {
namespace {

/// imagefreeze and videorate repeat a frame in new buffers with the same memory.
bool shares_memory(GstBuffer* a, GstBuffer* b) {
  const guint count = gst_buffer_n_memory(a);
  bool is_same = count == gst_buffer_n_memory(b);
  for (guint i = 0; is_same && i < count; ++i)
    is_same = gst_buffer_peek_memory(a, i) == gst_buffer_peek_memory(b, i);
  return is_same;
}

}  // namespace

void MixerInput::expect_caps(GstCaps* caps, GstBuffer* current) {
  catch_up(current);
  coming_caps_ = share(caps);
  last_of_old_caps_ = share(current);
  catch_up(current);
}

void MixerInput::catch_up(GstBuffer* current) {
  if (!coming_caps_ || (current != nullptr && current == last_of_old_caps_.get())) return;
  last_of_old_caps_.reset();
  Ref<GstCaps> caps = std::move(coming_caps_);
  port_.set_format(VideoFormat::of(caps.get()));
  caps_ = std::move(caps);
  forget();
}

const FrameInfo& MixerInput::prepare() {
  if (!plain_) plain_.emplace(engine_);
  return plain_->expect(port_.format().frame);
}

Frame MixerInput::read(GstBuffer* buffer, Transaction& transaction) {
  const VideoFormat& format = port_.format();
  if (uploaded_ && !(shares_memory(buffer, original_.get()) &&
                     format.frame_in(buffer) == format.frame_in(original_.get())))
    forget();
  const Lease& lease = transaction.add(uploaded_ ? port_.read(*uploaded_) : port_.read(buffer));
  if (lease.copy && !uploaded_) {
    uploaded_ = KeptFrame::of(buffer, lease, format);
    original_ = share(buffer);
  }
  return plain_.value().take({lease.frame.buffer, format.as_flagged(lease.frame.info, buffer)});
}

void MixerInput::forget() {
  uploaded_.reset();
  original_.reset();
}

}  // namespace gpufilters
