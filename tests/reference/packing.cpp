#include "reference/packing.hpp"

#include <numeric>
#include <stdexcept>

namespace reference {
namespace {

int round_up(int value, int multiple) { return divide_up(value, multiple) * multiple; }

/// Finds the samples of one component, and checks that they are among the bytes that there are.
class Locator {
 public:
  Locator(const Layout& layout, const Format& format, int component, const Slot& slot, size_t size)
      : stride_(layout.strides.at(slot.plane)),
        step_(slot.step),
        first_(static_cast<ptrdiff_t>(layout.offsets.at(slot.plane)) + slot.offset +
               layout.top / format.span_y(component) * stride_ +
               layout.left / format.span_x(component) * step_),
        last_allowed_(static_cast<ptrdiff_t>(size) - format.sample_bytes()) {}

  size_t operator()(int x, int y) const {
    const ptrdiff_t at = first_ + y * stride_ + x * step_;
    if (at < 0 || at > last_allowed_) throw std::out_of_range("the frame is too short for its layout");
    return at;
  }

 private:
  ptrdiff_t stride_, step_, first_, last_allowed_;
};

int word_bytes(const Format& format) { return format.depth > 8 ? 4 : 2; }

/// Calls `visit(sample, word, shift, bits)` for each sample of a format with fields.
template <typename AnyPicture, typename Visit>
void visit_fields(AnyPicture& picture, const Layout& layout, size_t size, Visit visit) {
  const Format& format = picture.format();
  const int count = static_cast<int>(format.fields.size());
  for (int c = 0; c < format.components(); ++c) {
    auto& plane = picture.components[c];
    for (int y = 0; y < plane.height; ++y) {
      for (int x = 0; x < plane.width; ++x) {
        const int index =
            (format.slots[c].offset + (layout.left / format.span_x(c) + x) * format.slots[c].step) /
            format.sample_bytes();
        const size_t at = layout.offsets[0] + (layout.top + y) * layout.strides[0] +
                          ptrdiff_t{index / count} * word_bytes(format);
        if (at > size - word_bytes(format)) throw std::out_of_range("the frame is too short for its layout");
        const int shift = std::accumulate(format.fields.begin(), format.fields.begin() + index % count, 0);
        visit(plane.values[static_cast<size_t>(y) * plane.width + x], at, shift, format.stored_bits(c));
      }
    }
  }
}

void pack_fields(std::span<uint8_t> bytes, const Picture& picture, const Layout& layout) {
  const Format& format = picture.format();
  visit_fields(picture, layout, bytes.size(),
               [&](int, size_t at, int, int) { std::fill_n(&bytes[at], word_bytes(format), 0); });
  visit_fields(picture, layout, bytes.size(), [&](int sample, size_t at, int shift, int bits) {
    const uint32_t field = static_cast<uint32_t>(rescale(sample, format.depth, bits)) << shift;
    for (int b = 0; b < word_bytes(format); ++b) bytes[at + b] |= static_cast<uint8_t>(field >> 8 * b);
  });
}

void unpack_fields(std::span<const uint8_t> bytes, Picture& picture, const Layout& layout) {
  const Format& format = picture.format();
  visit_fields(picture, layout, bytes.size(), [&](int& sample, size_t at, int shift, int bits) {
    uint32_t word = 0;
    for (int b = 0; b < word_bytes(format); ++b) word |= uint32_t{bytes[at + b]} << 8 * b;
    sample = rescale(static_cast<int>(word >> shift & ((1U << bits) - 1)), bits, format.depth);
  });
}

}  // namespace

int row_bytes(const Format& format, int plane, int width) {
  int bytes = 0;
  for (int c = 0; c < format.components(); ++c) {
    const Slot& slot = format.slots[c];
    if (slot.plane == plane) bytes = std::max(bytes, divide_up(width, format.span_x(c)) * slot.step);
  }
  if (format.fields.empty()) return bytes;
  return divide_up(bytes / format.sample_bytes(), static_cast<int>(format.fields.size())) *
         word_bytes(format);
}

int row_count(const Format& format, int plane, int height) {
  return plane == 1 || plane == 2 ? divide_up(height, format.chroma_height) : height;
}

Layout default_layout(const Format& format, int width, int height) {
  // GStreamer gives these formats an even number of rows.
  const bool even_rows =
      format.chroma_height == 2 || format.name.starts_with("I422") || format.name.starts_with("A422");
  Layout layout;
  for (int plane = 0; plane < format.planes(); ++plane) {
    const int multiple = format.name == "v210" ? 128 : format.is_mosaic ? 4 * format.sample_bytes() : 4;
    const int stride = round_up(row_bytes(format, plane, width), multiple);
    layout.offsets.at(plane) = layout.size;
    layout.strides.at(plane) = stride;
    layout.size +=
        static_cast<size_t>(stride) * row_count(format, plane, round_up(height, even_rows ? 2 : 1));
  }
  return layout;
}

Layout padded_layout(const Format& format, int width, int height, int row_padding, int plane_gap) {
  Layout layout{.size = static_cast<size_t>(plane_gap)};
  for (int plane = 0; plane < format.planes(); ++plane) {
    const int stride = row_bytes(format, plane, width) + row_padding;
    layout.offsets.at(plane) = layout.size;
    layout.strides.at(plane) = stride;
    layout.size += static_cast<size_t>(stride) * row_count(format, plane, height) + plane_gap;
  }
  return layout;
}

void pack_into(std::span<uint8_t> bytes, const Picture& picture, const Layout& layout, uint8_t filler) {
  const Format& format = picture.format();
  if (!format.fields.empty()) return pack_fields(bytes, picture, layout);
  const int sample_bytes = format.sample_bytes();
  for (int c = 0; c < format.components(); ++c) {
    const Plane& plane = picture.components[c];
    const Locator locate(layout, format, c, format.slots[c], bytes.size());
    for (int y = 0; y < plane.height; ++y) {
      for (int x = 0; x < plane.width; ++x) {
        const size_t at = locate(x, y);
        const int word = plane(x, y) << format.shift;
        bytes[at + (format.big_endian ? 1 : 0)] = static_cast<uint8_t>(word);
        if (sample_bytes == 2) bytes[at + (format.big_endian ? 0 : 1)] = static_cast<uint8_t>(word >> 8);
      }
    }
  }
  if (format.filler_offset < 0) return;
  const Locator locate(layout, format, 0, {0, format.filler_offset, 4}, bytes.size());
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) bytes[locate(x, y)] = filler;
  }
}

std::vector<uint8_t> pack(const Picture& picture, const Layout& layout, uint8_t padding) {
  std::vector<uint8_t> bytes(layout.size, padding);
  pack_into(bytes, picture, layout);
  return bytes;
}

std::vector<uint8_t> pack(const Picture& picture) {
  return pack(picture, default_layout(picture.format(), picture.width, picture.height));
}

Picture unpack(std::span<const uint8_t> bytes, const Encoding& encoding, int width, int height,
               const Layout& layout) {
  Picture picture(encoding, width, height);
  const Format& format = picture.format();
  if (!format.fields.empty()) {
    unpack_fields(bytes, picture, layout);
    return picture;
  }
  for (int c = 0; c < format.components(); ++c) {
    Plane& plane = picture.components[c];
    const Locator locate(layout, format, c, format.slots[c], bytes.size());
    plane = Plane::of(plane.width, plane.height, [&](int x, int y) {
      const size_t at = locate(x, y);
      if (format.sample_bytes() == 1) return static_cast<int>(bytes[at]);
      const int word = format.big_endian ? bytes[at] << 8 | bytes[at + 1] : bytes[at + 1] << 8 | bytes[at];
      return word >> format.shift;
    });
  }
  return picture;
}

Picture unpack(std::span<const uint8_t> bytes, const Encoding& encoding, int width, int height) {
  return unpack(bytes, encoding, width, height, default_layout(*encoding.format, width, height));
}

}  // namespace reference
