// Pictures to bytes and back.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/picture.hpp"

namespace reference {

/// Where a frame's rows lie in a run of bytes.
struct Layout {
  std::array<size_t, 4> offsets{};     ///< Of each plane's top row.
  std::array<ptrdiff_t, 4> strides{};  ///< Negative for a plane that is stored bottom up.
  size_t size = 0;
  int left = 0;  ///< The picture's first pixel within the planes, as a crop meta gives it.
  int top = 0;
};

/// The bytes that hold one row of `plane`, and the number of its rows.
int row_bytes(const Format& format, int plane, int width);
int row_count(const Format& format, int plane, int height);

/// GStreamer's layout for a buffer that has no video meta.
Layout default_layout(const Format& format, int width, int height);

/// Each row is followed by `row_padding` bytes, and each plane has `plane_gap` bytes before and after it.
Layout padded_layout(const Format& format, int width, int height, int row_padding, int plane_gap = 0);

/// Writes the samples, and `filler` in each `x` byte. Every other byte stays as it is.
void pack_into(std::span<uint8_t> bytes, const Picture& picture, const Layout& layout, uint8_t filler = 255);

/// New bytes, with `padding` wherever there is neither a sample nor an `x` byte.
std::vector<uint8_t> pack(const Picture& picture, const Layout& layout, uint8_t padding = 0);

/// In the default layout, as an element writes it: padding is 0.
std::vector<uint8_t> pack(const Picture& picture);

/// Throws std::out_of_range if `bytes` is too short for the layout, as does pack_into.
Picture unpack(std::span<const uint8_t> bytes, const Encoding& encoding, int width, int height,
               const Layout& layout);

/// From the default layout.
Picture unpack(std::span<const uint8_t> bytes, const Encoding& encoding, int width, int height);

}  // namespace reference
