#include "video/host_samples.hpp"

#include <cstdint>

namespace gpufilters {
namespace {

/// A frame that is stored bottom up has offsets modulo 2^64.
std::ptrdiff_t place_of_byte(const Field& field, int significance) {
  return static_cast<std::ptrdiff_t>(field.offset) +
         (field.is_big_endian ? field.bytes - 1 - significance : significance);
}

std::uint32_t read_word(const std::byte* data, const Field& field) {
  std::uint32_t word = 0;
  for (int b = 0; b < field.bytes; ++b)
    word |= std::to_integer<std::uint32_t>(data[place_of_byte(field, b)]) << 8 * b;
  return word;
}

void write_sample(std::byte* data, const Field& field, std::uint32_t sample) {
  const std::uint32_t mask = ((1U << field.bits) - 1) << field.shift;
  const std::uint32_t word = (read_word(data, field) & ~mask) | (sample << field.shift & mask);
  for (int b = 0; b < field.bytes; ++b) data[place_of_byte(field, b)] = static_cast<std::byte>(word >> 8 * b);
}

/// On a scale of 16 bits.
std::uint32_t black_sample(const FrameInfo& frame, char component) {
  if (component == 'A' || component == 'x') return 0xffff;
  if (component == 'U' || component == 'V') return 0x8000;
  return frame.color.full_range ? 0 : 0x1000;
}

}  // namespace

void copy_sample(std::byte* target, const Field& to, const std::byte* source, const Field& from) {
  write_sample(target, to, read_word(source, from) >> from.shift);
}

void paint_black(std::byte* data, const FrameInfo& frame) {
  for (const char component : frame.format->order) {
    const Samples samples = frame.samples(component);
    const std::uint32_t black = black_sample(frame, component);
    for (int y = 0; y < samples.height && black != 0; ++y) {
      for (int x = 0; x < samples.width; ++x) {
        const Field field = frame.field(component, x, y);
        write_sample(data, field, black >> (16 - field.bits));
      }
    }
  }
}

}  // namespace gpufilters
