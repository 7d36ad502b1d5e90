#include "memory/host_frame.hpp"

#include <algorithm>
#include <cstring>

#include "memory/stripes.hpp"
#include "video/host_samples.hpp"

namespace gpufilters {
namespace {

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

bool lies_in(const GstMapInfo& map, const void* first_row, std::ptrdiff_t stride, PlaneSize size) {
  if (map.data == nullptr) return true;  // A meta with its own map function vouches for its planes.
  const auto first = static_cast<std::ptrdiff_t>(address_of(first_row) - address_of(map.data));
  const std::ptrdiff_t last = first + stride * (size.rows - 1);
  return std::min(first, last) >= 0 &&
         std::max(first, last) + size.row_bytes <= static_cast<std::ptrdiff_t>(map.size);
}

}  // namespace

HostFrame::HostFrame(GstBuffer* buffer, const VideoFormat& format, const FrameInfo& frame)
    : buffer_(share(buffer)), frame_(frame) {
  if (map_planes(format)) return;
  if (!gst_buffer_map(buffer, &whole_, GST_MAP_READ)) {
    throw StreamError(
        "A buffer could not be mapped for reading. Download it to system memory before this element.");
  }
  base_ = reinterpret_cast<std::byte*>(whole_.data);
  contiguous_ = !has_negative_stride(frame_);
}

HostFrame::~HostFrame() {
  if (whole_.memory != nullptr) gst_buffer_unmap(buffer_.get(), &whole_);
  if (planes_.buffer != nullptr) gst_video_frame_unmap(&planes_);
}

bool HostFrame::lies_within(std::size_t size) const {
  const GstMapInfo& map = whole_.memory != nullptr ? whole_ : planes_.map[0];
  return contiguous_ && frame_.end() <= size && size <= (map.data != nullptr ? map.size : frame_.end());
}

/// Maps each plane by itself, which spares merging their memories. It fails if a plane spans several.
bool HostFrame::map_planes(const VideoFormat& format) {
  if (frame_.format->is_bayer() || gst_buffer_get_video_meta(buffer_.get()) == nullptr ||
      !gst_video_frame_map(&planes_, &format.video, buffer_.get(), GST_MAP_READ)) {
    return false;
  }
  FrameInfo mapped = frame_;
  base_ = static_cast<std::byte*>(planes_.map[0].data != nullptr ? planes_.map[0].data : planes_.data[0]);
  contiguous_ = true;
  for (int plane = 0; plane < frame_.format->planes(); ++plane) {
    const std::ptrdiff_t stride = planes_.info.stride[plane];
    if (!lies_in(planes_.map[plane], planes_.data[plane], stride, frame_.plane_size(plane))) {
      gst_video_frame_unmap(&planes_);
      planes_ = {};
      return false;
    }
    mapped.planes[plane] = {address_of(planes_.data[plane]) - address_of(base_),
                            static_cast<std::size_t>(stride)};
    contiguous_ = contiguous_ && stride >= 0 && address_of(planes_.map[plane].data) == address_of(base_);
  }
  frame_ = mapped;
  return true;
}

void HostFrame::copy_to(std::byte* target, const FrameInfo& layout) const {
  run_in_stripes(layout.sample_bytes(),
                 [&](int stripe, int stripes) { copy_stripe(target, layout, stripe, stripes); });
}

void HostFrame::copy_stripe(std::byte* target, const FrameInfo& layout, int stripe, int stripes) const {
  const Format& format = *frame_.format;
  // A crop within a block shifts packed luma against its chroma, so each component then goes by itself.
  const bool by_rows = frame_.crop_x % format.block_pixels() == 0;
  const std::string_view components = by_rows ? format.order.substr(0, format.planes()) : "YUV";
  for (int i = 0; i < std::ssize(components); ++i) {
    const Samples from = frame_.samples(components[i]);
    const Samples to = layout.samples(components[i]);
    const std::size_t row_bytes = by_rows ? layout.plane_size(i).row_bytes : 0;
    const int end = to.height * (stripe + 1) / stripes;
    for (int y = to.height * stripe / stripes; y < end; ++y) {
      // For an extra chroma row that the source lacks, the same field's last one serves.
      const int source_row = y < from.height ? y : std::max(y - 2, 0);
      const std::byte* source = base_ + static_cast<std::ptrdiff_t>(from.offset + source_row * from.stride);
      std::byte* row = target + to.offset + y * to.stride;
      if (!by_rows && format.is_deep()) {
        for (int x = 0; x < to.width; ++x)
          copy_sample(target, layout.field(components[i], x, y), base_, frame_.field(components[i], x, y));
      } else if (!by_rows) {
        for (int x = 0; x < to.width * to.step; x += to.step) row[x] = source[x];
      } else if (from.stride == row_bytes && to.stride == row_bytes && end <= from.height) {
        std::memcpy(row, source, row_bytes * (end - y));
        break;
      } else {
        std::memcpy(row, source, row_bytes);
      }
    }
  }
}

}  // namespace gpufilters
