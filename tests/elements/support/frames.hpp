// The reference's pictures as GStreamer's caps and buffers, and back.
#pragma once

#include <gst/video/video.h>

#include <string>
#include <vector>

#include "reference/reference.hpp"
#include "support/handles.hpp"

namespace support {

using reference::Encoding;
using reference::Picture;

/// Of every test stream: 25 frames a second.
constexpr GstClockTime kFrameTime = 40 * GST_MSECOND;

/// A small picture with edges and colour in it. Each seed gives another.
Picture sample_picture(const Encoding& encoding = "NV12", unsigned seed = 0);

/// Fixed caps for `picture`. Any of `fields`, such as "pixel-aspect-ratio=4/3", adds or replaces one.
std::string caps_of(const Picture& picture, const std::string& fields = "");

/// The format, range and matrix that the caps state or imply.
Encoding encoding_of(const GstCaps* caps);

/// Ordinary memory in the default layout, with no meta. Padding holds a value that must never show.
Owned<GstBuffer> buffer_of(const Picture& picture);

/// The same in any layout, which a video meta describes.
Owned<GstBuffer> buffer_of(const Picture& picture, const reference::Layout& layout);

/// Gives the buffer the times of frame `number`.
Owned<GstBuffer> stamped(Owned<GstBuffer> buffer, int number);

/// Maps the buffer for writing, as a source would.
void write_picture(GstBuffer* buffer, const Picture& picture);

/// Maps the buffer for reading, as a sink would, with regard to its video and crop metas.
Picture read_picture(GstBuffer* buffer, const GstCaps* caps);
Picture read_picture(GstSample* sample);

std::vector<uint8_t> bytes_of(GstBuffer* buffer);

/// A field's value as gst-launch prints it, or "" if there is no such field.
std::string field_of(const GstStructure* structure, const char* name);
std::string field_of(const GstCaps* caps, const char* name);

}  // namespace support
