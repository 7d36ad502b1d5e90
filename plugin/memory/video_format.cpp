#include "memory/video_format.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "memory/kind.hpp"

namespace gpufilters {
namespace {

YuvMatrix matrix_of(GstVideoColorMatrix matrix) {
  switch (matrix) {
    case GST_VIDEO_COLOR_MATRIX_BT709: return YuvMatrix::Bt709;
    case GST_VIDEO_COLOR_MATRIX_BT2020: return YuvMatrix::Bt2020;
    case GST_VIDEO_COLOR_MATRIX_FCC: return YuvMatrix::Fcc;
    case GST_VIDEO_COLOR_MATRIX_SMPTE240M: return YuvMatrix::Smpte240m;
    default: return YuvMatrix::Bt601;
  }
}

/// GstVideoInfo would replace a stated site whenever it replaces the colorimetry.
GstVideoChromaSite chroma_site_of(const char* text, const Format& format, int height) {
  if (text != nullptr) return gst_video_chroma_site_from_string(text);
  return format.is_yuv() && height > 576 ? GST_VIDEO_CHROMA_SITE_H_COSITED : GST_VIDEO_CHROMA_SITE_NONE;
}

void set_planes(FrameInfo& frame, const gsize* offsets, const gint* strides) {
  for (int plane = 0; plane < frame.format->planes(); ++plane) {
    frame.planes[plane] = {offsets[plane], static_cast<std::size_t>(std::ptrdiff_t{strides[plane]})};
  }
}

[[noreturn]] void refuse_short(const FrameInfo& frame, std::size_t size) {
  throw StreamError(
      "A buffer of " + std::to_string(size) + " bytes is too short for its " +
      size_text(frame.width, frame.height) + " " + std::string(frame.format->name) +
      " frame. Make the caps and strides match the buffers; for a raw file, use rawvideoparse.");
}

void check_planes(const FrameInfo& frame, std::size_t size) {
  for (int plane = 0; plane < frame.format->planes(); ++plane) {
    const PlaneSize extent = frame.plane_size(plane);
    const auto first = static_cast<std::int64_t>(std::min(frame.planes[plane].offset, size));
    const std::int64_t last =
        first + static_cast<std::int64_t>(frame.planes[plane].stride) * (extent.rows - 1);
    if (last < 0 || std::max(first, last) + extent.row_bytes > static_cast<std::int64_t>(size))
      refuse_short(frame, size);
  }
}

/// GStreamer describes no mosaic, so the gray frame of the same layout stands in.
bool describe_mosaic(GstVideoInfo& video, const GstStructure* fields, const Format& format) {
  const Ref<GstCaps> gray(gst_caps_new_full(gst_structure_copy(fields), nullptr));
  gst_structure_set_name(gst_caps_get_structure(gray.get(), 0), "video/x-raw");
  gst_caps_set_simple(gray.get(), "format", G_TYPE_STRING, format.is_deep() ? "GRAY16_LE" : "GRAY8", nullptr);
  if (!gst_video_info_from_caps(&video, gray.get())) return false;
  video.stride[0] = round_up(video.width, 4) * format.sample_bytes();
  video.size = gsize{1} * video.stride[0] * video.height;
  return true;
}

/// Null if the caps are not those of a supported frame.
const Format* describe(GstVideoInfo& video, const GstCaps* caps) {
  if (caps == nullptr || !gst_caps_is_fixed(caps)) return nullptr;
  const GstStructure* fields = gst_caps_get_structure(caps, 0);
  const char* name = gst_structure_get_string(fields, "format");
  const Format* format = name != nullptr ? find_format(name) : nullptr;
  if (format == nullptr || !gst_structure_has_name(fields, media_type_of(*format))) return nullptr;
  const bool is_known = format->is_bayer() ? describe_mosaic(video, fields, *format)
                                           : gst_video_info_from_caps(&video, caps) != FALSE;
  return is_known && std::min(video.width, video.height) >= 1 ? format : nullptr;
}

/// The number at `index` among the `count` in one of the caps' HDR fields. 0 unless they all parse.
double hdr_number(const GstStructure* fields, const char* name, guint count, guint index) {
  const char* text = gst_structure_get_string(fields, name);
  g_auto(GStrv) words = g_strsplit(text != nullptr ? text : "", ":", -1);
  if (g_strv_length(words) != count) return 0;
  std::vector<guint64> numbers(count);
  for (guint i = 0; i < count; ++i) {
    if (!g_ascii_string_to_unsigned(words[i], 10, 0, G_MAXUINT32, &numbers[i], nullptr)) return 0;
  }
  return static_cast<double>(numbers[index]);
}

double peak_of_pq(const GstStructure* fields) {
  const double content = hdr_number(fields, kHdrFields[0], 2, 0);
  const double display = hdr_number(fields, kHdrFields[1], 10, 8) / 10000;
  return std::min(content > 0 ? content : display > 0 ? display : Light{}.peak, 10000.0);
}

/// Whether the layout has room for the extra chroma row that the frame wants.
bool has_room_for_extra_row(FrameInfo frame, std::size_t size) {
  if (!frame.wants_extra_row() || has_negative_stride(frame)) return false;
  frame.has_extra_row = true;
  for (int plane = 1; plane < std::min(frame.format->planes(), 3); ++plane) {
    const auto [start, stride] = frame.planes[plane];
    const std::size_t row = start + (frame.plane_size(plane).rows - 1) * stride;
    if (std::ranges::any_of(frame.planes, [&, start = start](const Plane& other) {
          return other.offset > start && other.offset <= row;
        }))
      return false;
  }
  return frame.end() <= size;
}

Scan scan_of(const GstVideoInfo& video) {
  if (video.height == 1) return Scan::Progressive;
  if (video.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED) return Scan::Mixed;
  return GST_VIDEO_INFO_IS_INTERLACED(&video) ? Scan::Interlaced : Scan::Progressive;
}

}  // namespace

GstVideoColorimetry colorimetry_of(const char* text, const Format& format, int height) {
  GstVideoColorimetry color{};
  if (text != nullptr) gst_video_colorimetry_from_string(&color, text);
  if (color.range == GST_VIDEO_COLOR_RANGE_UNKNOWN) {
    color.range = format.is_yuv() ? GST_VIDEO_COLOR_RANGE_16_235 : GST_VIDEO_COLOR_RANGE_0_255;
  }
  if (format.is_rgb()) {
    color.matrix = GST_VIDEO_COLOR_MATRIX_RGB;
  } else if (color.matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN || color.matrix == GST_VIDEO_COLOR_MATRIX_RGB) {
    color.matrix = height > 576 ? GST_VIDEO_COLOR_MATRIX_BT709 : GST_VIDEO_COLOR_MATRIX_BT601;
  }
  return color;
}

Light light_of(const GstVideoColorimetry& color) {
  Light light;
  if (color.transfer == GST_VIDEO_TRANSFER_SMPTE2084) light.transfer = Transfer::Pq;
  if (color.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67) light.transfer = Transfer::Hlg;
  constexpr std::array kWide = {GST_VIDEO_COLOR_PRIMARIES_BT2020, GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432,
                                GST_VIDEO_COLOR_PRIMARIES_SMPTERP431, GST_VIDEO_COLOR_PRIMARIES_ADOBERGB,
                                GST_VIDEO_COLOR_PRIMARIES_FILM};
  if (std::ranges::count(kWide, color.primaries) == 0) return light;
  const GstVideoColorPrimariesInfo& given = *gst_video_color_primaries_get_info(color.primaries);
  light.primaries = {given.Rx, given.Ry, given.Gx, given.Gy, given.Bx, given.By};
  return light;
}

guint running_minor_version() {
  guint major = 0, minor = 0, micro = 0, nano = 0;
  gst_version(&major, &minor, &micro, &nano);
  return minor;
}

std::string size_text(std::int64_t width, std::int64_t height) {
  return std::to_string(width) + "x" + std::to_string(height);
}

bool has_negative_stride(const FrameInfo& frame) {
  return std::ranges::any_of(
      frame.planes, [](const Plane& plane) { return static_cast<std::ptrdiff_t>(plane.stride) < 0; });
}

VideoFormat VideoFormat::of(const GstCaps* caps) {
  VideoFormat format;
  GstVideoInfo& video = format.video;
  FrameInfo& frame = format.frame;
  frame.format = describe(video, caps);
  format.is_alternate = frame.format != nullptr && video.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE;
  if (format.is_alternate) {
    const Ref<GstCaps> woven(gst_caps_new_full(gst_structure_copy(gst_caps_get_structure(caps, 0)), nullptr));
    gst_caps_set_simple(woven.get(), "interlace-mode", G_TYPE_STRING, "interleaved", nullptr);
    describe(video, woven.get());
  }
  if (frame.format == nullptr) {
    throw StreamError(
        "The caps do not describe raw video in a supported format. Put videoconvert before this element.");
  }
  format.memory = &MemoryKind::of(gst_caps_get_features(caps, 0));

  frame.scan = scan_of(video);
  frame.width = video.width;
  frame.height = video.height;
  if (video.par_n > 0 && video.par_d > 0) frame.pixel_aspect = {video.par_n, video.par_d};
  const GstStructure* fields = gst_caps_get_structure(caps, 0);
  const GstVideoColorimetry color =
      colorimetry_of(gst_structure_get_string(fields, "colorimetry"), *frame.format, frame.height);
  const GstVideoChromaSite site =
      chroma_site_of(gst_structure_get_string(fields, "chroma-site"), *frame.format, frame.height);
  frame.color = {.full_range = color.range == GST_VIDEO_COLOR_RANGE_0_255,
                 .matrix = matrix_of(color.matrix),
                 .chroma_on_left = (site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0,
                 .chroma_on_top = (site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0,
                 .light = light_of(color)};
  if (frame.color.light.transfer == Transfer::Pq) frame.color.light.peak = peak_of_pq(fields);
  if (frame.format->is_bayer()) frame.color = {};
  set_planes(frame, video.offset, video.stride);
  // Textures and CUDA's pools leave that row out.
  frame.has_extra_row = format.memory->is_system() && has_room_for_extra_row(frame, video.size);
  return format;
}

FrameInfo VideoFormat::as_flagged(FrameInfo found, GstBuffer* buffer) const {
  if (found.scan == Scan::Mixed && !GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED))
    return found.as_progressive();
  const bool caps_decide = GST_VIDEO_INFO_FIELD_ORDER(&video) == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST &&
                           !GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_ONEFIELD);
  found.is_bottom_first = found.scan != Scan::Progressive && !caps_decide &&
                          !GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_TFF);
  return found;
}

bool VideoFormat::is_cropped_from(GstBuffer* buffer) const {
  const GstVideoCropMeta* crop = gst_buffer_get_video_crop_meta(buffer);
  return crop != nullptr && std::cmp_equal(crop->width, frame.width) &&
         std::cmp_equal(crop->height, frame.height);
}

bool VideoFormat::is_part_of(GstBuffer* buffer) const {
  const GstVideoMeta* whole = is_cropped_from(buffer) ? gst_buffer_get_video_meta(buffer) : nullptr;
  return whole != nullptr &&
         (std::cmp_not_equal(whole->width, frame.width) || std::cmp_not_equal(whole->height, frame.height));
}

FrameInfo VideoFormat::frame_in(GstBuffer* buffer) const {
  const std::size_t size = gst_buffer_get_size(buffer);
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  if (meta == nullptr && size < video.size) refuse_short(frame, size);
  // Sources do not agree on the format of a mosaic's meta.
  if (meta != nullptr && ((meta->format != GST_VIDEO_INFO_FORMAT(&video) && !frame.format->is_bayer()) ||
                          meta->n_planes != GST_VIDEO_INFO_N_PLANES(&video))) {
    throw StreamError(
        "A buffer's video meta has another format than its caps. Mend the element that made it.");
  }

  const GstVideoCropMeta* crop = is_cropped_from(buffer) ? gst_buffer_get_video_crop_meta(buffer) : nullptr;
  const std::int64_t right = (crop != nullptr ? crop->x : 0) + std::int64_t{frame.width};
  const std::int64_t bottom = (crop != nullptr ? crop->y : 0) + std::int64_t{frame.height};
  const std::int64_t width = meta != nullptr ? std::min(meta->width, 1U << 24) : frame.width;
  const std::int64_t height = meta != nullptr ? std::min(meta->height, 1U << 24) : frame.height;
  if (right > width || bottom > height) {
    throw StreamError("A buffer of " + size_text(width, height) +
                      " pixels is too short for its caps and crop, which reach " + size_text(right, bottom) +
                      ". Mend the element that made it.");
  }

  FrameInfo found = frame;
  found.crop_x = static_cast<int>(right - frame.width);
  found.crop_y = static_cast<int>(bottom - frame.height);
  if (meta != nullptr) set_planes(found, meta->offset, meta->stride);
  found.has_extra_row = false;
  check_planes(found, size);
  found.has_extra_row = frame.has_extra_row && has_room_for_extra_row(found, size);
  return found;
}

}  // namespace gpufilters
