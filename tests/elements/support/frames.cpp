#include "support/frames.hpp"

#include <cstring>
#include <stdexcept>

namespace support {
namespace {

using reference::Family;
using reference::Matrix;
using reference::Range;

constexpr uint8_t kPadding = 0xa5;

constexpr std::pair<Matrix, GstVideoColorMatrix> kMatrices[] = {
    {Matrix::bt601, GST_VIDEO_COLOR_MATRIX_BT601},
    {Matrix::bt709, GST_VIDEO_COLOR_MATRIX_BT709},
    {Matrix::bt2020, GST_VIDEO_COLOR_MATRIX_BT2020},
    {Matrix::fcc, GST_VIDEO_COLOR_MATRIX_FCC},
    {Matrix::smpte240m, GST_VIDEO_COLOR_MATRIX_SMPTE240M}};

std::string colorimetry_of(const Encoding& encoding) {
  GstVideoColorimetry colorimetry{};
  gst_video_colorimetry_from_string(&colorimetry, encoding.matrix == Matrix::bt601 ? "bt601" : "bt709");
  colorimetry.range =
      encoding.range == Range::full ? GST_VIDEO_COLOR_RANGE_0_255 : GST_VIDEO_COLOR_RANGE_16_235;
  for (const auto& [ours, theirs] : kMatrices) {
    if (ours == encoding.matrix) colorimetry.matrix = theirs;
  }
  return take_text(gst_video_colorimetry_to_string(&colorimetry));
}

Owned<GstBuffer> buffer_holding(const std::vector<uint8_t>& bytes) {
  return own(gst_buffer_new_memdup(bytes.data(), bytes.size()));
}

// A mapped frame, whose rows are copied to or from the default layout.
class MappedFrame {
 public:
  MappedFrame(GstBuffer* buffer, const GstCaps* caps, GstMapFlags flags) {
    GstVideoInfo info;
    if (!gst_video_info_from_caps(&info, caps) || !gst_video_frame_map(&frame_, &info, buffer, flags)) {
      throw std::runtime_error("cannot map a buffer as " + take_text(gst_caps_to_string(caps)));
    }
  }
  MappedFrame(const MappedFrame&) = delete;
  ~MappedFrame() { gst_video_frame_unmap(&frame_); }

  Picture read(const Encoding& encoding) {
    const auto [width, height] = size();
    std::vector<uint8_t> bytes(reference::default_layout(*encoding.format, width, height).size);
    copy_rows(*encoding.format, bytes, /*into_frame=*/false);
    return reference::unpack(bytes, encoding, width, height);
  }

  void write(const Picture& picture) {
    std::vector<uint8_t> bytes = reference::pack(picture);
    copy_rows(picture.format(), bytes, /*into_frame=*/true);
  }

 private:
  reference::Size size() const { return {frame_.info.width, frame_.info.height}; }

  void copy_rows(const reference::Format& format, std::vector<uint8_t>& bytes, bool into_frame) {
    const auto [width, height] = size();
    const reference::Layout layout = reference::default_layout(format, width, height);
    for (int plane = 0; plane < format.planes(); ++plane) {
      for (ptrdiff_t y = 0; y < reference::row_count(format, plane, height); ++y) {
        uint8_t* mapped = static_cast<uint8_t*>(frame_.data[plane]) + y * frame_.info.stride[plane];
        uint8_t* packed = &bytes[layout.offsets[plane] + y * layout.strides[plane]];
        std::memcpy(into_frame ? mapped : packed, into_frame ? packed : mapped,
                    reference::row_bytes(format, plane, width));
      }
    }
  }

  GstVideoFrame frame_{};
};

}  // namespace

Picture sample_picture(const Encoding& encoding, unsigned seed) {
  return reference::scene(encoding, 64, 48, seed);
}

std::string caps_of(const Picture& picture, const std::string& fields) {
  std::string caps = (picture.format().is_mosaic ? "video/x-bayer,format=" : "video/x-raw,format=") +
                     picture.format().name + ",width=" + std::to_string(picture.width) +
                     ",height=" + std::to_string(picture.height) + ",framerate=25/1";
  if (picture.format().family == Family::yuv)
    caps += ",chroma-site=jpeg,colorimetry=(string)" + colorimetry_of(picture.encoding);
  return fields.empty() ? caps : caps + "," + fields;
}

Encoding encoding_of(const GstCaps* caps) {
  Encoding encoding(field_of(caps, "format"));
  GstVideoColorimetry stated{};
  gst_video_colorimetry_from_string(&stated, field_of(caps, "colorimetry").c_str());
  if (stated.range == GST_VIDEO_COLOR_RANGE_0_255) encoding.range = Range::full;
  if (stated.range == GST_VIDEO_COLOR_RANGE_16_235) encoding.range = Range::limited;
  if (encoding.format->family != Family::yuv) return encoding;
  encoding.matrix = reference::default_matrix(std::stoi(field_of(caps, "height")));
  for (const auto& [ours, theirs] : kMatrices) {
    if (theirs == stated.matrix) encoding.matrix = ours;
  }
  return encoding;
}

Owned<GstBuffer> buffer_of(const Picture& picture) {
  const auto layout = reference::default_layout(picture.format(), picture.width, picture.height);
  return buffer_holding(reference::pack(picture, layout, kPadding));
}

Owned<GstBuffer> buffer_of(const Picture& picture, const reference::Layout& layout) {
  auto buffer = buffer_holding(reference::pack(picture, layout, kPadding));
  gsize offsets[GST_VIDEO_MAX_PLANES];
  gint strides[GST_VIDEO_MAX_PLANES];
  std::copy(layout.offsets.begin(), layout.offsets.end(), offsets);
  std::copy(layout.strides.begin(), layout.strides.end(), strides);
  gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE,
                                 gst_video_format_from_string(picture.format().name.c_str()), picture.width,
                                 picture.height, picture.format().planes(), offsets, strides);
  return buffer;
}

Owned<GstBuffer> stamped(Owned<GstBuffer> buffer, int number) {
  GST_BUFFER_PTS(buffer.get()) = number * kFrameTime;
  GST_BUFFER_DURATION(buffer.get()) = kFrameTime;
  return buffer;
}

void write_picture(GstBuffer* buffer, const Picture& picture) {
  MappedFrame(buffer, parse_caps(caps_of(picture)).get(), GST_MAP_WRITE).write(picture);
}

Picture read_picture(GstBuffer* buffer, const GstCaps* caps) {
  const Picture whole = MappedFrame(buffer, caps, GST_MAP_READ).read(encoding_of(caps));
  reference::Rectangle shown{0, 0, std::stoi(field_of(caps, "width")), std::stoi(field_of(caps, "height"))};
  if (const GstVideoCropMeta* crop = gst_buffer_get_video_crop_meta(buffer)) {
    shown = {static_cast<int>(crop->x), static_cast<int>(crop->y), static_cast<int>(crop->width),
             static_cast<int>(crop->height)};
  }
  return shown.width == whole.width && shown.height == whole.height ? whole : reference::crop(whole, shown);
}

Picture read_picture(GstSample* sample) {
  return read_picture(gst_sample_get_buffer(sample), gst_sample_get_caps(sample));
}

std::vector<uint8_t> bytes_of(GstBuffer* buffer) {
  std::vector<uint8_t> bytes(gst_buffer_get_size(buffer));
  bytes.resize(gst_buffer_extract(buffer, 0, bytes.data(), bytes.size()));
  return bytes;
}

std::string field_of(const GstStructure* structure, const char* name) {
  const GValue* value = gst_structure_get_value(structure, name);
  if (value == nullptr) return {};
  return take_text(G_VALUE_HOLDS_STRING(value) ? g_value_dup_string(value) : gst_value_serialize(value));
}

std::string field_of(const GstCaps* caps, const char* name) {
  return field_of(gst_caps_get_structure(caps, 0), name);
}

}  // namespace support
