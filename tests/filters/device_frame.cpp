#include "filters/device_frame.hpp"

#include <gtest/gtest.h>

namespace gpufilters::test {
namespace {

reference::Layout layout_for(const reference::Format& format, Size size, const Placement& placement) {
  reference::Layout layout{.left = placement.crop_x, .top = placement.crop_y};
  for (int plane = 0; plane < format.planes(); ++plane) {
    const int row_bytes = reference::row_bytes(format, plane, placement.crop_x + size.width);
    const int rows = reference::row_count(format, plane, placement.crop_y + size.height);
    const int stride = round_up(row_bytes, placement.alignment) + placement.extra_stride;
    const int offset = round_up(static_cast<int>(layout.size), placement.alignment) + placement.extra_offset;
    layout.offsets.at(plane) = offset;
    layout.strides.at(plane) = stride;
    layout.size = offset + stride * (rows - 1) + row_bytes;
    if (placement.extra_offset > 0) layout.size += stride + placement.extra_offset;
  }
  return layout;
}

/// No filter writes a frame that starts within a block of v210.
Placement writable(const reference::Format& format, Placement placement) {
  if (format.name == "v210") placement.crop_x = round_up(placement.crop_x, 6);
  return placement;
}

FrameInfo describe(const Encoding& encoding, Size size, const reference::Layout& layout, bool is_interlaced) {
  FrameInfo info = FrameInfo::packed(format_named(encoding.format->name), size.width, size.height);
  info.color = {.full_range = encoding.range == reference::Range::full,
                .matrix = static_cast<YuvMatrix>(encoding.matrix)};
  info.color.light = {.transfer = static_cast<Transfer>(encoding.light.transfer),
                      .peak = encoding.light.peak};
  if (encoding.light.is_wide) info.color.light.primaries = {0.708, 0.292, 0.170, 0.797, 0.131, 0.046};
  info.scan = is_interlaced ? Scan::Interlaced : Scan::Progressive;
  info.crop_x = layout.left;
  info.crop_y = layout.top;
  for (std::size_t plane = 0; plane < info.planes.size(); ++plane) {
    info.planes[plane] = {layout.offsets[plane], static_cast<std::size_t>(layout.strides[plane])};
  }
  return info;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Placement& placement) {
  return out << "Placement{" << placement.alignment << ", " << placement.extra_offset << ", "
             << placement.extra_stride << ", " << placement.crop_x << ", " << placement.crop_y << '}';
}

DeviceFrame::DeviceFrame(Engine& engine, const Encoding& encoding, Size size, const Placement& placement)
    : DeviceFrame(engine, encoding, size,
                  layout_for(*encoding.format, size, writable(*encoding.format, placement)),
                  placement.is_interlaced) {}

DeviceFrame::DeviceFrame(Engine& engine, const Encoding& encoding, Size size, const reference::Layout& layout,
                         bool is_interlaced)
    : engine_(engine),
      encoding_(encoding),
      layout_(layout),
      info_(describe(encoding, size, layout_, is_interlaced)),
      guards_(layout_.size),
      buffer_(engine.allocate(layout_.size)) {
  // They differ from place to place and from buffer to buffer, so that a copied one is caught too.
  static std::uint32_t state = 1;
  for (std::uint8_t& guard : guards_) guard = (state = state * 1664525 + 1013904223) >> 24;
  engine.queue().clear(*buffer_, in_whole_words(layout_.size));  // Kernels may read all of the last word.
  upload(guards_);
}

DeviceFrame::DeviceFrame(Engine& engine, const Picture& picture, const Placement& placement)
    : DeviceFrame(engine, picture.encoding, picture.size(),
                  layout_for(picture.format(), picture.size(), placement), placement.is_interlaced) {
  std::vector<std::uint8_t> bytes = guards_;
  reference::pack_into(bytes, picture, layout_, kSourceFiller);
  upload(bytes);
}

void DeviceFrame::upload(const std::vector<std::uint8_t>& bytes) {
  engine_.queue().upload(*buffer_, std::as_bytes(std::span(bytes)).data(), bytes.size());
  engine_.queue().finish();
}

Picture DeviceFrame::read(Fillers fillers) const {
  std::vector<std::uint8_t> bytes(layout_.size);
  engine_.queue().download(std::as_writable_bytes(std::span(bytes)).data(), *buffer_, bytes.size());
  engine_.queue().finish();
  Picture picture = reference::unpack(bytes, encoding_, info_.width, info_.height, layout_);

  std::vector<std::uint8_t> wanted = guards_;
  reference::pack_into(wanted, picture, layout_, fillers.one);
  if (fillers.other != fillers.one) {
    std::vector<std::uint8_t> other = guards_;
    reference::pack_into(other, picture, layout_, fillers.other);
    for (std::size_t i = 0; i < bytes.size(); ++i) wanted[i] = bytes[i] == other[i] ? other[i] : wanted[i];
  }
  if (bytes != wanted) {
    const auto at = std::mismatch(bytes.begin(), bytes.end(), wanted.begin()).first - bytes.begin();
    ADD_FAILURE() << "Byte " << at << " of " << picture << " is " << int{bytes[at]} << ", wanted "
                  << int{wanted[at]} << ": a guard, an x byte or unused bits. The first row is at "
                  << layout_.offsets[0] << ", with stride " << layout_.strides[0] << '.';
  }
  return picture;
}

}  // namespace gpufilters::test
