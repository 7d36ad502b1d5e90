#include "filters/common/frame.hpp"

#include <algorithm>

namespace gpufilters {
namespace {

/// A component's place within a format, in samples.
struct Position {
  int plane;
  int first;
  int step;
};

Position position_of(const Format& format, char component) {
  const int index = static_cast<int>(format.order.find(component));
  switch (format.arrangement) {
    case Arrangement::Planar: return {index, 0, 1};
    case Arrangement::SemiPlanar: return index == 0 ? Position{0, 0, 1} : Position{1, index - 1, 2};
    case Arrangement::Packed422: return {0, index, component == 'Y' ? 2 : 4};
    default: return {0, index, static_cast<int>(format.order.size())};
  }
}

Extent subsampling_of(const Format& format, char component) {
  if (component != 'U' && component != 'V') return {1, 1};
  return {1 << format.chroma_shift_x, 1 << format.chroma_shift_y};
}

}  // namespace

FrameInfo FrameInfo::packed(const Format& format, int width, int height) {
  FrameInfo info;
  info.format = &format;
  info.width = width;
  info.height = height;
  info.color.full_range = !format.is_yuv();
  std::size_t offset = 0;
  for (int plane = 0; plane < format.planes(); ++plane) {
    const Extent extent = info.plane_extent(plane);
    info.planes[plane] = {offset, static_cast<std::size_t>(round_up(extent.x, 4))};
    offset += info.planes[plane].stride * extent.y;
  }
  return info;
}

Samples FrameInfo::samples(char component) const {
  const Position position = position_of(*format, component);
  const Extent cell = subsampling_of(*format, component);
  const Plane& plane = planes[position.plane];
  const int column = (position.first + crop_x / cell.x * position.step) * format->sample_bytes();
  return {.offset = plane.offset + crop_y / cell.y * plane.stride + column,
          .stride = plane.stride,
          .step = position.step * format->sample_bytes(),
          .width = divide_up(width, cell.x),
          .height = divide_up(height, cell.y)};
}

Extent FrameInfo::plane_extent(int plane) const {
  Extent extent{0, 0};
  for (const char component : format->order) {
    const Position position = position_of(*format, component);
    if (position.plane != plane) continue;
    const Extent cell = subsampling_of(*format, component);
    const int columns = crop_x / cell.x + divide_up(width, cell.x);
    extent.x =
        std::max(extent.x, ((columns - 1) * position.step + position.first + 1) * format->sample_bytes());
    extent.y = crop_y / cell.y + divide_up(height, cell.y);
  }
  return extent;
}

std::size_t FrameInfo::end() const {
  std::size_t last = 0;
  for (int plane = 0; plane < format->planes(); ++plane) {
    const Extent extent = plane_extent(plane);
    last = std::max(last, planes[plane].offset + (extent.y - 1) * planes[plane].stride + extent.x);
  }
  return last;
}

std::size_t FrameInfo::sample_bytes() const {
  std::size_t count = 0;
  for (const char component : std::string_view("RGBYUVAx")) {
    if (!format->has(component)) continue;
    const Samples each = samples(component);
    count += std::size_t{1} * each.width * each.height;
  }
  return count * format->sample_bytes();
}

FrameInfo FrameInfo::cropped(const Rectangle& part) const {
  FrameInfo info = *this;
  info.crop_x += part.x;
  info.crop_y += part.y;
  info.width = part.width;
  info.height = part.height;
  return info;
}

}  // namespace gpufilters
