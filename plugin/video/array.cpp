#include "video/array.hpp"

#include <cstring>

namespace gpufilters {
namespace {

template <std::size_t kBytes>
void copy_samples(const std::byte* from, std::ptrdiff_t from_step, std::byte* to, std::ptrdiff_t to_step,
                  int count) {
  for (int i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, kBytes);
}

}  // namespace

bool is_array_format(const Format& format) {
  return !format.is_yuv() && !format.is_bit_packed() && !format.coding.is_big_endian;
}

ArraySteps steps_of(const FrameInfo& frame) {
  const Format& format = *frame.format;
  const std::ptrdiff_t sample = format.sample_bytes();
  const auto row = static_cast<std::ptrdiff_t>(frame.planes[0].stride);
  if (format.planes() == 1) return {row, sample * std::ssize(format.order), sample};
  return {row, sample, static_cast<std::ptrdiff_t>(frame.planes[1].offset - frame.planes[0].offset)};
}

void copy_array(const std::byte* first, const ArraySteps& steps, std::byte* target, const FrameInfo& frame,
                int top, int bottom) {
  const Format& format = *frame.format;
  const ArraySteps own = steps_of(frame);
  const bool has_dense_rows =
      steps.column == own.column && (own.column == format.sample_bytes() || steps.channel == own.channel);
  const int parts = has_dense_rows ? format.planes() : static_cast<int>(format.order.size());
  for (int y = top; y < bottom; ++y) {
    for (int c = 0; c < parts; ++c) {
      const std::byte* from = first + y * steps.row + c * steps.channel;
      std::byte* to = target + frame.planes[0].offset + y * own.row + c * own.channel;
      if (has_dense_rows) {
        std::memcpy(to, from, frame.width * own.column);
      } else {
        (format.is_deep() ? copy_samples<2> : copy_samples<1>)(from, steps.column, to, own.column,
                                                               frame.width);
      }
    }
  }
}

}  // namespace gpufilters
