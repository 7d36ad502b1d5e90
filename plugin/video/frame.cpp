#include "video/frame.hpp"

#include <algorithm>
#include <numeric>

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

/// The pixels that share one sample.
struct Cell {
  int x;
  int y;
};

Cell subsampling_of(const Format& format, char component) {
  if (component != 'U' && component != 'V') return {1, 1};
  return {1 << format.chroma_shift_x, 1 << format.chroma_shift_y};
}

/// The bytes of a row before its sample `index`, or before the word that holds it.
int bytes_before(const Format& format, int index) {
  return format.is_bit_packed() ? index / format.fields() * format.word_bytes()
                                : index * format.sample_bytes();
}

int bytes_through(const Format& format, int index) {
  return bytes_before(format, index) + (format.is_bit_packed() ? format.word_bytes() : format.sample_bytes());
}

int rows_in(const FrameInfo& frame, Cell cell) {
  return divide_up(frame.height, cell.y) + (frame.has_extra_row && cell.y > 1 ? 1 : 0);
}

}  // namespace

FrameInfo FrameInfo::packed(const Format& format, int width, int height) {
  FrameInfo traits;
  traits.color.full_range = !format.is_yuv();
  return traits.relaid(format, width, height);
}

Samples FrameInfo::samples(char component) const {
  const Position position = position_of(*format, component);
  const Cell cell = subsampling_of(*format, component);
  const Plane& plane = planes[position.plane];
  const int column = bytes_before(*format, position.first + crop_x / cell.x * position.step);
  return {.offset = plane.offset + crop_y / cell.y * plane.stride + column,
          .stride = plane.stride,
          .step = position.step * format->sample_bytes(),
          .width = divide_up(width, cell.x),
          .height = rows_in(*this, cell)};
}

Field FrameInfo::field(char component, int x, int y) const {
  const Position position = position_of(*format, component);
  const Cell cell = subsampling_of(*format, component);
  const Plane& plane = planes[position.plane];
  const int index = position.first + (crop_x / cell.x + x) * position.step;
  const std::size_t offset =
      plane.offset + (crop_y / cell.y + y) * plane.stride + bytes_before(*format, index);
  const Coding& coding = format->coding;
  if (!format->is_bit_packed())
    return {offset, format->sample_bytes(), coding.is_big_endian, coding.is_high ? 16 - coding.bits : 0,
            coding.bits};
  const auto* const own = format->field_bits.begin() + index % format->fields();
  return {offset, format->word_bytes(), false, std::accumulate(format->field_bits.begin(), own, 0), *own};
}

PlaneSize FrameInfo::plane_size(int plane) const {
  PlaneSize size;
  for (const char component : format->order) {
    const Position position = position_of(*format, component);
    if (position.plane != plane) continue;
    const Cell cell = subsampling_of(*format, component);
    const int columns = crop_x / cell.x + divide_up(width, cell.x);
    size.row_bytes =
        std::max(size.row_bytes, bytes_through(*format, (columns - 1) * position.step + position.first));
    size.rows = crop_y / cell.y + rows_in(*this, cell);
  }
  return size;
}

std::size_t FrameInfo::end() const {
  std::size_t last = 0;
  for (int plane = 0; plane < format->planes(); ++plane) {
    const PlaneSize size = plane_size(plane);
    last = std::max(last, planes[plane].offset + (size.rows - 1) * planes[plane].stride + size.row_bytes);
  }
  return last;
}

std::size_t FrameInfo::sample_bytes() const {
  if (format->is_bit_packed()) return std::size_t{1} * packed(*format, width, 1).end() * height;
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
  info.has_extra_row = has_extra_row && part.height == height;
  return info;
}

FrameInfo FrameInfo::relaid(const Format& as, int new_width, int new_height) const {
  FrameInfo info = *this;
  info.format = &as;
  info.width = new_width;
  info.height = new_height;
  info.crop_x = info.crop_y = 0;
  info.has_extra_row = info.wants_extra_row();
  info.planes = {};
  std::size_t offset = 0;
  for (int plane = 0; plane < as.planes(); ++plane) {
    const PlaneSize size = info.plane_size(plane);
    info.planes[plane] = {offset, static_cast<std::size_t>(round_up(size.row_bytes, 4))};
    offset += info.planes[plane].stride * size.rows;
  }
  return info;
}

FrameInfo FrameInfo::as_progressive() const {
  FrameInfo info = *this;
  info.scan = Scan::Progressive;
  info.has_extra_row = false;
  return info;
}

FrameInfo FrameInfo::one_field(int parity) const {
  FrameInfo info = as_progressive();
  for (int plane = 0; plane < format->planes(); ++plane) {
    const int top = crop_y >> (plane == 1 || plane == 2 ? format->chroma_shift_y : 0);
    info.planes[plane] = {planes[plane].offset + (top + parity) * planes[plane].stride,
                          2 * planes[plane].stride};
  }
  info.crop_y = 0;
  info.height = divide_up(height - parity, 2);
  return info;
}

bool needs_conversion(const FrameInfo& from, const FrameInfo& to) {
  return from.format != to.format || from.color_space() != to.color_space() ||
         from.color.light.differs_from(to.color.light);
}

}  // namespace gpufilters
