#pragma once

#include <gst/video/video.h>

#include <cstdint>
#include <stdexcept>

#include "video/frame.hpp"

namespace gpufilters {

/// Caps or a buffer that cannot be filtered. The text says what is wrong and what to do.
class StreamError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct MemoryKind;

/// What fixed caps say.
struct VideoFormat {
  /// Throws StreamError.
  static VideoFormat of(const GstCaps* caps);

  /// The frame in `buffer`, as its metas describe it. A negative stride is kept modulo 2^64. Throws
  /// StreamError if any of it lies outside the buffer.
  [[nodiscard]] FrameInfo frame_in(GstBuffer* buffer) const;
  /// `found` with the scan and the order of fields that this buffer has.
  [[nodiscard]] FrameInfo as_flagged(FrameInfo found, GstBuffer* buffer) const;

  /// Whether the buffer's crop meta gives the frame's place in larger planes. A crop of any other size than
  /// the caps' only marks part of the frame, and travels on with it.
  [[nodiscard]] bool is_cropped_from(GstBuffer* buffer) const;
  /// Whether that crop leaves something out, so that the frame is wrong for whoever ignores it.
  [[nodiscard]] bool is_part_of(GstBuffer* buffer) const;
  [[nodiscard]] bool has_padding() const { return video.size != frame.sample_bytes(); }

  GstVideoInfo video{};
  FrameInfo frame;  ///< In GStreamer's default layout.
  const MemoryKind* memory = nullptr;
  bool is_alternate = false;  ///< Each buffer has one field. The rest describes the two, woven.
};

inline const char* media_type_of(const Format& format) {
  return format.is_bayer() ? "video/x-bayer" : "video/x-raw";
}

/// The colorimetry string's range and matrix, each replaced by its default if it is unknown. GstVideoInfo
/// would drop a range that comes without a matrix.
GstVideoColorimetry colorimetry_of(const char* text, const Format& format, int height);

/// But for its peak.
Light light_of(const GstVideoColorimetry& color);
inline constexpr std::array kHdrFields = {"content-light-level", "mastering-display-info"};

bool has_negative_stride(const FrameInfo& frame);

/// Kernels count bytes in 32 bits, and forwards.
inline bool is_addressable(const FrameInfo& frame) {
  return !has_negative_stride(frame) && frame.end() <= UINT32_MAX;
}

/// 22 on GStreamer 1.22, whatever the plugin was built with.
guint running_minor_version();

/// Such as 640x480.
std::string size_text(std::int64_t width, std::int64_t height);

}  // namespace gpufilters
