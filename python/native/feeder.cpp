#include "feeder.hpp"

#include <cmath>
#include <utility>

#include "arrays.hpp"
#include "device/driver_guard.hpp"
#include "elements/base/regions.hpp"
#include "metas.hpp"

namespace gpufilters::python {
namespace {

Ref<GstCaps> caps_for(const Format& format, std::int64_t width, std::int64_t height) {
  return Ref<GstCaps>(gst_caps_new_simple(
      media_type_of(format), "format", G_TYPE_STRING, std::string(format.name).c_str(), "width", G_TYPE_INT,
      static_cast<int>(width), "height", G_TYPE_INT, static_cast<int>(height), "framerate", GST_TYPE_FRACTION,
      0, 1, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, nullptr));
}

GstClockTime clock_time_of(double seconds) { return std::llround(std::max(seconds, 0.0) * GST_SECOND); }

}  // namespace

Feeder::Feeder(const Service& service, Ref<GstPad> sink)
    : service_(service),
      sink_(std::move(sink)),
      source_(GST_PAD(gst_object_ref_sink(gst_pad_new("source", GST_PAD_SRC)))) {
  gst_pad_link_full(source_.get(), sink_.get(), GST_PAD_LINK_CHECK_NOTHING);
}

void Feeder::set_active(bool is_active) {
  gst_pad_set_active(source_.get(), is_active);
  has_started_ = false;
  taken_.reset();
  feed_.reset();
}

Feed& Feeder::feed() {
  refuse_after_fork();
  if (!feed_) feed_ = service_.feed(source_.get());
  return *feed_;
}

std::optional<std::uintptr_t> Feeder::cuda_stream(int device) {
  if (const DeviceInfo& own = feed().device();
      own.backend != Backend::Cuda || (device >= 0 && own.index != device))
    return std::nullopt;
  return reinterpret_cast<std::uintptr_t>(feed().cuda_stream());
}

void Feeder::take(const Array& array, const Format& format, const Ticket& ticket) {
  const std::size_t rows = format.planes() > 1 ? 1 : 0;
  const std::int64_t height = array.shape.at(rows);
  const std::int64_t width = array.shape.at(rows + 1);
  if (std::exchange(array_kind_, {&format, width, height}) != array_kind_)
    array_caps_ = caps_for(format, width, height);
  caps_ = share(array_caps_.get());
  last_fed_ = size_text(width, height) + " " + std::string(format.name);
  hold((feed().*(array.is_on_device ? &Feed::copy_from_device : &Feed::copy_from_host))(
           caps_.get(), array.first, steps_in(array, format)),
       ticket);
}

/// The new buffer shares the frame's memory, so no element changes that.
void Feeder::take(const Picture& picture, const Ticket& ticket) {
  refuse_after_fork();
  caps_ = share(picture.caps.get());
  last_fed_ =
      size_text(picture.info.width, picture.info.height) + " " + std::string(picture.info.format->name);
  Ref<GstBuffer> buffer(gst_buffer_copy(picture.buffer.get()));
  GST_BUFFER_FLAG_UNSET(buffer.get(), GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_CORRUPTED | kStandsAloneFlag);
  hold(std::move(buffer), ticket);
}

void Feeder::take_gap(const Ticket& ticket) {
  Ref<GstBuffer> buffer(gst_buffer_new());
  GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_GAP);
  hold(std::move(buffer), ticket);
}

void Feeder::hold(Ref<GstBuffer> buffer, const Ticket& ticket) {
  const GstClockTime start = clock_time_of(ticket.time.value_or(0));
  GST_BUFFER_PTS(buffer.get()) = ticket.time ? start : GST_CLOCK_TIME_NONE;
  GST_BUFFER_DTS(buffer.get()) = GST_CLOCK_TIME_NONE;
  GST_BUFFER_DURATION(buffer.get()) = ticket.time && ticket.duration > 0
                                          ? clock_time_of(*ticket.time + ticket.duration) - start
                                          : GST_CLOCK_TIME_NONE;
  if (ticket.stands_alone) GST_BUFFER_FLAG_SET(buffer.get(), kStandsAloneFlag);
  if (ticket.boxes) replace_boxes(buffer.get(), *ticket.boxes);
  if (ticket.rate && caps_) {
    caps_.reset(gst_caps_make_writable(caps_.release()));
    gst_caps_set_simple(caps_.get(), "framerate", GST_TYPE_FRACTION, ticket.rate->first, ticket.rate->second,
                        nullptr);
  }
  taken_ = std::move(buffer);
}

GstFlowReturn Feeder::push() {
  if (!taken_) return GST_FLOW_FLUSHING;
  const bool is_first = !std::exchange(has_started_, true);
  if (is_first) gst_pad_push_event(source_.get(), gst_event_new_stream_start("gpufilters"));
  const Ref<GstCaps> sent(gst_pad_get_current_caps(source_.get()));
  if (caps_ && (!sent || !gst_caps_is_strictly_equal(sent.get(), caps_.get())))
    gst_pad_push_event(source_.get(), gst_event_new_caps(caps_.get()));
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  if (is_first) gst_pad_push_event(source_.get(), gst_event_new_segment(&segment));
  const GstFlowReturn flow = gst_pad_push(source_.get(), taken_.release());
  if (feed_) feed_->await_copy();
  return flow;
}

void Feeder::drain() const { gst_pad_peer_query(source_.get(), Ref<GstQuery>(gst_query_new_drain()).get()); }

}  // namespace gpufilters::python
