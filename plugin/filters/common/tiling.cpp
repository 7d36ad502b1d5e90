#include "filters/common/tiling.hpp"

namespace gpufilters {

kernel::ByteRows byte_rows(std::size_t offset, std::size_t stride, int bytes, int height) {
  return {.offset = static_cast<unsigned>(offset),
          .stride = static_cast<unsigned>(stride),
          .bytes = bytes,
          .height = height,
          .is_aligned = (offset | stride) % 4 == 0 ? 1 : 0};
}

kernel::ByteRows rows_of(const FrameInfo& frame, char component) {
  const Samples first = frame.samples(component);
  return byte_rows(first.offset, first.stride, first.width * first.step, first.height);
}

kernel::Tiling tiling_of(const PlanePair& planes, int most_width, int tile_height, int multiple) {
  const int width = planes.part.right - planes.part.left;
  const int tiles = divide_up(width, most_width / multiple * multiple);
  return {.from = planes.from,
          .to = planes.to,
          .width = planes.width,
          .channels = planes.channels,
          .part = planes.part,
          .tile_width = round_up(divide_up(width, tiles), multiple),
          .tile_height = tile_height};
}

}  // namespace gpufilters
