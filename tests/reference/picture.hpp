// A frame as plain grids of numbers, apart from how it lies in memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "reference/format.hpp"

namespace reference {

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

struct Rectangle {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

/// A grid of whole numbers, row after row.
struct Plane {
  Plane() = default;
  Plane(int width, int height, int value = 0)
      : width(width), height(height), values(static_cast<size_t>(width) * height, value) {}

  /// The plane whose value at (x, y) is `value_at(x, y)`, asked in reading order.
  template <typename Function>
  static Plane of(int width, int height, Function value_at) {
    Plane plane(width, height);
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) plane(x, y) = static_cast<int>(value_at(x, y));
    }
    return plane;
  }

  int& operator()(int x, int y) { return values[static_cast<size_t>(y) * width + x]; }
  int operator()(int x, int y) const { return values[static_cast<size_t>(y) * width + x]; }
  bool contains(int x, int y) const { return x >= 0 && x < width && y >= 0 && y < height; }

  /// The value at the nearest place inside the plane.
  int clamped(int x, int y) const {
    return (*this)(std::clamp(x, 0, width - 1), std::clamp(y, 0, height - 1));
  }

  bool operator==(const Plane&) const = default;

  int width = 0;
  int height = 0;
  std::vector<int> values;
};

struct Picture {
  /// Every sample is 0.
  Picture(const Encoding& encoding, int width, int height);

  const Format& format() const { return *encoding.format; }
  Size size() const { return {width, height}; }
  bool operator==(const Picture&) const = default;

  Encoding encoding;
  int width;
  int height;

  /// In the order of Format::slots, each at its own size and depth. Chroma sizes round up.
  std::vector<Plane> components;
};

/// A part of `picture`. Chroma starts with the sample that covers the part's first pixel.
Picture crop(const Picture& picture, const Rectangle& part);

/// Each sample at the nearest value that the format can store.
Picture storable(Picture picture);

/// So many 255ths of the range, in a picture's samples, or one step of a coarser component.
int tolerance_for(const Format& format, int levels);

/// Empty if no sample of `got` is further than `tolerance` from `want`; else says how many are, and where.
std::string difference(const Picture& got, const Picture& want, int tolerance = 0);

/// Prints the size and encoding.
std::ostream& operator<<(std::ostream& out, const Picture& picture);

inline int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

/// `value / divisor` to the nearest, halves up, for a value that is not negative.
inline int divide_rounded(int64_t value, int64_t divisor) {
  return static_cast<int>((2 * value + divisor) / (2 * divisor));
}

/// A full-range value at another depth.
inline int rescale(int value, int from_bits, int to_bits) {
  return divide_rounded(int64_t{value} * ((1 << to_bits) - 1), (1 << from_bits) - 1);
}

}  // namespace reference
