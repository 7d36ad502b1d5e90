#include "elements/field_sequence.hpp"

namespace gpufilters {
namespace {

constexpr guint kFieldFlags = GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
                              GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD;

bool is_active(const SequenceSettings& settings, const VideoFormat& format) {
  return settings.takes_apart(GST_VIDEO_INFO_IS_INTERLACED(&format.video) ? Scan::Interlaced
                                                                          : Scan::Progressive);
}

int fields_in(GstBuffer* buffer) {
  return GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_ONEFIELD) ? 1
         : GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_RFF)    ? 3
                                                                        : 2;
}

/// 0 if the rate varies.
GstClockTime time_of_fields(int count, const GstVideoInfo& video) {
  return video.fps_n > 0 ? gst_util_uint64_scale_int(count * GST_SECOND / 2, video.fps_d, video.fps_n) : 0;
}

/// The buffer of field `index` among the `count` that a frame shows.
Ref<GstBuffer> stamp_of_field(GstBuffer* frame, int index, int count, const GstVideoInfo& video) {
  Ref<GstBuffer> field(gst_buffer_copy(frame));
  const GstClockTime whole =
      GST_BUFFER_DURATION_IS_VALID(frame) ? frame->duration : time_of_fields(count, video);
  const auto start_of = [&](int number) { return gst_util_uint64_scale_int(whole, number, count); };
  if (whole > 0) field->duration = start_of(index + 1) - start_of(index);
  field->dts = field->offset = field->offset_end = GST_CLOCK_TIME_NONE;
  if (index == 0) return field;
  field->pts =
      GST_BUFFER_PTS_IS_VALID(frame) && whole > 0 ? frame->pts + start_of(index) : GST_CLOCK_TIME_NONE;
  while (GstMeta* caption = gst_buffer_get_meta(field.get(), GST_VIDEO_CAPTION_META_API_TYPE))
    gst_buffer_remove_meta(field.get(), caption);
  return field;
}

}  // namespace

GstClockTime FieldSequence::latency(const SequenceSettings& settings, const VideoFormat& format) {
  // A single field also waits for its partner.
  return is_active(settings, format) ? time_of_fields(format.is_alternate ? 3 : 2, format.video) : 0;
}

void FieldSequence::add(const SequenceSettings& settings, const Arrival& frame, Schedule& due) {
  GstBuffer* buffer = frame.buffer;
  const bool is_picture =
      buffer != nullptr && is_active(settings, frame.input) &&
      !(GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(buffer) == 0);
  if (frame.input.is_alternate) {
    for (const Ref<GstBuffer>& woven : weaver_.add(is_picture ? buffer : nullptr, frame.input))
      add_frame(settings, frame, woven.get(), due);
  } else if (is_picture) {
    add_frame(settings, frame, buffer, due);
  }
  if (is_picture) return;
  release(settings, frame, nullptr, due);
  if (buffer != nullptr) due.turns.push_back({share(buffer)});
}

void FieldSequence::add_frame(const SequenceSettings& settings, const Arrival& frame, GstBuffer* buffer,
                              Schedule& due) {
  SharedFrame kept = due.keep(buffer);
  release(settings, frame, GST_BUFFER_IS_DISCONT(buffer) || fields_in(buffer) == 1 ? nullptr : kept, due);
  held_ = std::move(kept);
  stamp_.reset(gst_buffer_copy_region(buffer, GST_BUFFER_COPY_METADATA, 0, -1));
}

void FieldSequence::release(const SequenceSettings& settings, const Arrival& frame, SharedFrame next,
                            Schedule& due) {
  const SharedFrame source = std::exchange(held_, nullptr);
  if (!source) return;
  Ref<GstBuffer> stamp = std::move(stamp_);
  const int count = fields_in(stamp.get());
  SharedFrame previous = std::exchange(previous_, next && count > 1 ? source : nullptr);
  if (!is_active(settings, frame.input)) return due.turns.push_back({std::move(stamp), source});

  if (count == 1) previous = next = nullptr;  // Its other rows hold nothing.
  const bool is_backward = frame.segment.rate < 0;
  if (is_backward) std::swap(previous, next);
  const bool is_bottom_first = settings.order == FieldOrder::Auto || frame.input.is_alternate
                                   ? source->info.is_bottom_first
                                   : settings.order == FieldOrder::BottomFirst;
  GST_BUFFER_FLAG_UNSET(stamp.get(), kFieldFlags);
  const int shown = settings.fields == WantedFields::All ? count : 1;
  for (int turn = 0; turn < shown; ++turn) {
    const int index = is_backward ? shown - 1 - turn : turn;
    Turn made{settings.fields == WantedFields::All
                  ? stamp_of_field(stamp.get(), index, count, frame.input.video)
                  : share(stamp.get()),
              source, previous, next};
    if (turn > 0) GST_BUFFER_FLAG_UNSET(made.buffer.get(), GST_BUFFER_FLAG_DISCONT);
    if (settings.takes_apart(source->info.scan)) made.field = (index + (is_bottom_first ? 1 : 0)) % 2;
    made.is_second_field = index == 1;
    due.turns.push_back(std::move(made));
  }
}

}  // namespace gpufilters
