#include "elements/field_weaver.hpp"

#include "memory/host_frame.hpp"

namespace gpufilters {
namespace {

int parity_of(GstBuffer* field) { return GST_BUFFER_FLAG_IS_SET(field, GST_VIDEO_BUFFER_FLAG_TFF) ? 0 : 1; }

/// The layout of one buffer, which is that of an interlaced frame of half the height.
VideoFormat format_of_field(const VideoFormat& woven) {
  const Ref<GstCaps> caps(gst_video_info_to_caps(&woven.video));
  gst_caps_set_simple(caps.get(), "height", G_TYPE_INT, divide_up(woven.frame.height, 2), nullptr);
  VideoFormat field = VideoFormat::of(caps.get());
  field.frame = field.frame.as_progressive();
  return field;
}

void copy_field(GstBuffer* frame, GstBuffer* field, const VideoFormat& woven) {
  const VideoFormat format = format_of_field(woven);
  const HostFrame source(field, format, format.frame_in(field));
  GstMapInfo map;
  if (!gst_buffer_map(frame, &map, GST_MAP_WRITE)) throw std::bad_alloc();
  source.copy_to(reinterpret_cast<std::byte*>(map.data), woven.frame.one_field(parity_of(field)));
  gst_buffer_unmap(frame, &map);
}

}  // namespace

std::vector<Ref<GstBuffer>> FieldWeaver::add(GstBuffer* field, const VideoFormat& format) {
  std::vector<Ref<GstBuffer>> frames;
  if (frame_ && field != nullptr && parity_of(field) != parity_of(frame_.get()) &&
      !GST_BUFFER_IS_DISCONT(field)) {
    copy_field(frame_.get(), field, format);
    GST_BUFFER_FLAG_UNSET(frame_.get(), GST_VIDEO_BUFFER_FLAG_ONEFIELD);
    if (GST_BUFFER_DURATION_IS_VALID(frame_.get())) frame_->duration *= 2;
    field = nullptr;
  }
  if (frame_) frames.push_back(std::move(frame_));
  if (field == nullptr) return frames;

  // A layout that lacks the bottom field's last chroma row gets room for it at the end.
  const std::size_t size = std::max(format.video.size, format.frame.one_field(1).end());
  Ref<GstBuffer> frame(gst_buffer_new_allocate(nullptr, size, nullptr));
  gst_buffer_memset(frame.get(), 0, 0, size);
  copy_field(frame.get(), field, format);
  gst_buffer_copy_into(frame.get(), field, GST_BUFFER_COPY_METADATA, 0, -1);
  GST_BUFFER_FLAG_SET(frame.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
  const GstVideoFieldOrder late = parity_of(field) == 0 ? GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST
                                                        : GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
  if (GST_VIDEO_INFO_FIELD_ORDER(&format.video) == late) {
    frames.push_back(std::move(frame));
  } else {
    frame_ = std::move(frame);
  }
  return frames;
}

}  // namespace gpufilters
