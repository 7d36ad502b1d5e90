#pragma once

#include <array>
#include <cstddef>

#include "device/device.hpp"
#include "filters/common/format.hpp"

namespace gpufilters {

inline constexpr int kMaxFrameSide = 16384;

constexpr int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }
constexpr int round_up(int value, int multiple) { return divide_up(value, multiple) * multiple; }

enum class YuvMatrix { Bt601, Bt709, Bt2020, Fcc, Smpte240m };

struct Colorimetry {
  bool full_range = true;
  YuvMatrix matrix = YuvMatrix::Bt601;
  bool chroma_on_left = false;  ///< Subsampled chroma lies on its first pixel, not between its pixels.
  bool chroma_on_top = false;

  bool operator==(const Colorimetry&) const = default;
};

struct Ratio {
  int numerator = 1;
  int denominator = 1;

  bool operator==(const Ratio&) const = default;
};

/// What a frame looks like on screen.
struct Geometry {
  int width = 0;
  int height = 0;
  Ratio pixel_aspect{};

  bool operator==(const Geometry&) const = default;
};

struct Rectangle {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

struct Plane {
  std::size_t offset = 0;
  std::size_t stride = 0;

  bool operator==(const Plane&) const = default;
};

/// Where one component's samples lie: sample (x, y) is at byte `offset + y * stride + x * step`.
struct Samples {
  std::size_t offset;
  std::size_t stride;
  int step;
  int width;
  int height;
};

/// A frame's format and its place in a buffer of less than 4 GiB.
struct FrameInfo {
  /// With rows padded to 4 bytes, planes one after another, and YUV in limited range.
  static FrameInfo packed(const Format& format, int width, int height);

  /// `component` is a letter of the format's order.
  [[nodiscard]] Samples samples(char component) const;
  /// The bytes of a plane's row, and its rows, from the plane's own start to the frame's far corner.
  [[nodiscard]] Extent plane_extent(int plane) const;
  /// Where the last plane's last row ends.
  [[nodiscard]] std::size_t end() const;
  /// The bytes that hold samples. A buffer with more has padding.
  [[nodiscard]] std::size_t sample_bytes() const;
  [[nodiscard]] Geometry geometry() const { return {width, height, pixel_aspect}; }
  /// Subsampled chroma starts at the sample that holds the corner pixel, as in GStreamer's own elements.
  [[nodiscard]] FrameInfo cropped(const Rectangle& part) const;

  bool operator==(const FrameInfo&) const = default;

  const Format* format = nullptr;
  int width = 0;
  int height = 0;
  Colorimetry color;
  Ratio pixel_aspect;
  std::array<Plane, 4> planes{};
  int crop_x = 0;  ///< The frame's first pixel within its planes.
  int crop_y = 0;
};

/// A frame on the device.
struct Frame {
  const Buffer& buffer;
  FrameInfo info;
};

}  // namespace gpufilters
