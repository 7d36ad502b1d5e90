#pragma once

#include <array>
#include <cstddef>

#include "video/color.hpp"
#include "video/format.hpp"
#include "video/geometry.hpp"

namespace gpufilters {

inline constexpr int kMaxFrameSide = 16384;

constexpr int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }
constexpr int round_up(int value, int multiple) { return divide_up(value, multiple) * multiple; }

struct Plane {
  std::size_t offset = 0;
  std::size_t stride = 0;

  bool operator==(const Plane&) const = default;
};

struct PlaneSize {
  int row_bytes = 0;
  int rows = 0;
};

/// Where one component's samples lie: sample (x, y) is at byte `offset + y * stride + x * step`.
struct Samples {
  std::size_t offset;
  std::size_t stride;
  int step;
  int width;
  int height;
};

/// Some bits of a word of one, two or four bytes.
struct Field {
  std::size_t offset;
  int bytes;
  bool is_big_endian;
  int shift;
  int bits;
};

/// A progressive frame in a mixed stream is Progressive.
enum class Scan { Progressive, Interlaced, Mixed };

/// A frame's format and its place in a buffer of less than 4 GiB.
struct FrameInfo {
  /// With rows padded to 4 bytes, planes one after another, and YUV in limited range.
  static FrameInfo packed(const Format& format, int width, int height);

  /// `component` is a letter of the format's order. Of a bit-packed format, this tells only the first
  /// sample's word.
  [[nodiscard]] Samples samples(char component) const;
  /// Where one sample is, in any format.
  [[nodiscard]] Field field(char component, int x, int y) const;
  /// From the plane's own start to the frame's far corner.
  [[nodiscard]] PlaneSize plane_size(int plane) const;
  /// Where the last plane's last row ends.
  [[nodiscard]] std::size_t end() const;
  /// The bytes that hold samples. A buffer with more has padding.
  [[nodiscard]] std::size_t sample_bytes() const;
  [[nodiscard]] Geometry geometry() const {
    return {width, height, pixel_aspect, format->chroma_shift_x != 0};
  }
  [[nodiscard]] ColorSpace color_space() const { return ColorSpace::of(*format, color); }
  [[nodiscard]] SampleScale sample_scale() const { return {color_space(), format->coding.bits}; }
  /// Subsampled chroma starts at the sample that holds the corner pixel, as in GStreamer's own elements.
  [[nodiscard]] FrameInfo cropped(const Rectangle& part) const;
  /// The same picture's traits in another format and size, laid out as by `packed`.
  [[nodiscard]] FrameInfo relaid(const Format& as, int new_width, int new_height) const;

  /// The same samples, taken as one picture.
  [[nodiscard]] FrameInfo as_progressive() const;
  /// Interlaced 4:2:0 has chroma rows for each field, which at heights such as 486 makes one more.
  [[nodiscard]] bool wants_extra_row() const {
    return scan != Scan::Progressive && format->chroma_shift_y != 0 && height % 4 == 2;
  }
  /// Whether a crop has given the first chroma row to the other field than the first luma row.
  [[nodiscard]] bool has_crossed_chroma() const {
    return scan != Scan::Progressive && format->chroma_shift_y != 0 && (crop_y + crop_y / 2) % 2 != 0;
  }
  [[nodiscard]] bool has_regular_fields() const {
    return has_extra_row == wants_extra_row() && !has_crossed_chroma();
  }
  /// The even or the odd rows of a frame that has regular fields, as a picture.
  [[nodiscard]] FrameInfo one_field(int parity) const;

  bool operator==(const FrameInfo&) const = default;

  const Format* format = nullptr;
  int width = 0;
  int height = 0;
  Colorimetry color;
  Ratio pixel_aspect;
  Scan scan = Scan::Progressive;
  bool has_extra_row = false;
  bool is_bottom_first = false;
  std::array<Plane, 4> planes{};
  int crop_x = 0;  ///< The frame's first pixel within its planes.
  int crop_y = 0;
};

/// Whether the two differ in format or in what their samples mean.
bool needs_conversion(const FrameInfo& from, const FrameInfo& to);

/// A frame, and the memory that its offsets count in.
template <typename Memory>
struct FrameIn {
  const Memory& buffer;
  FrameInfo info;
};

}  // namespace gpufilters
