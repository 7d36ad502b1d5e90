// The pixel formats, and what their numbers mean.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace reference {

enum class Family { gray, rgb, yuv };
enum class Range { full, limited };
enum class Matrix { bt601, bt709, bt2020, fcc, smpte240m };

/// Where the samples of one component lie: sample `x` of a row starts at byte `offset + x * step`.
struct Slot {
  int plane = 0;
  int offset = 0;
  int step = 1;
};

struct Format {
  std::string name;  ///< As in GStreamer's caps.
  Family family = Family::gray;
  std::vector<Slot> slots;  ///< Y; or R, G, B; or Y, U, V. Then alpha, where there is one.
  int chroma_width = 1;     ///< Pixels across that share one U and one V.
  int chroma_height = 1;    ///< Pixels down that share them.
  int depth = 8;            ///< Bits in a sample.
  int shift = 0;            ///< Unused bits below a sample in its word.
  bool big_endian = false;  ///< Of a two-byte sample.
  int filler_offset = -1;   ///< Of the `x` byte in a pixel, or -1.
  /// For formats whose samples share words: each word's fields, from the lowest up. The other members, and a
  /// Picture, describe the samples widened to `depth`.
  std::vector<int> fields{};
  bool is_mosaic = false;

  int components() const { return static_cast<int>(slots.size()); }
  int colors() const { return family == Family::gray ? 1 : 3; }
  bool has_alpha() const { return components() == 4; }
  bool is_chroma(int component) const { return family == Family::yuv && (component == 1 || component == 2); }
  int sample_bytes() const { return depth > 8 ? 2 : 1; }
  int max_sample() const { return (1 << depth) - 1; }
  int planes() const;
  /// The bits in which a component is stored.
  int stored_bits(int component) const;

  /// How many pixels, across and down, one sample of `component` covers.
  int span_x(int component) const { return is_chroma(component) ? chroma_width : 1; }
  int span_y(int component) const { return is_chroma(component) ? chroma_height : 1; }
};

/// All raw formats that can go out. Y41B only comes in.
const std::vector<Format>& formats();

enum class Transfer { sdr, pq, hlg };

struct Light {
  bool operator==(const Light&) const = default;

  Transfer transfer = Transfer::sdr;
  bool is_wide = false;  ///< BT.2020's primaries, and not BT.709's.
  double peak = 1000;
};

/// A format with the range and matrix of its samples. Converts from a name, so `"NV12"` will do for one.
struct Encoding {
  /// Limited range for YUV, else full; BT.601. Throws std::invalid_argument on an unknown name.
  Encoding(std::string_view name);
  Encoding(const char* name) : Encoding(std::string_view(name)) {}
  Encoding(const std::string& name) : Encoding(std::string_view(name)) {}
  Encoding(std::string_view name, Range range, Matrix matrix = Matrix::bt601);

  bool operator==(const Encoding& other) const;

  const Format* format;
  Range range;
  Matrix matrix;  ///< Matters for YUV only.
  Light light{};  ///< Only `relight` and the device heed it.
};

/// The same, but 4:2:2 in place of 4:2:0.
Encoding with_all_chroma_rows(Encoding encoding);

/// The matrix of a YUV frame whose caps name none.
inline Matrix default_matrix(int height) { return height > 576 ? Matrix::bt709 : Matrix::bt601; }

/// Such as "NV12 limited bt709".
std::string to_string(const Encoding& encoding);

}  // namespace reference
