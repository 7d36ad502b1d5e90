#pragma once

#include <array>
#include <span>
#include <string_view>

namespace gpufilters {

enum class Arrangement { Planar, SemiPlanar, Packed422, Interleaved };

/// How a sample lies in its one or two bytes.
struct Coding {
  int bits = 8;
  bool is_high = false;  ///< The unused bits are the lowest.
  bool is_big_endian = false;

  [[nodiscard]] int largest() const { return (1 << bits) - 1; }
  bool operator==(const Coding&) const = default;
};

/// A pixel format, as data: nothing else in the plugin knows one by name.
struct Format {
  std::string_view name;  ///< GStreamer's.
  Arrangement arrangement;
  std::string_view order;  ///< The components as they lie in memory. `x` is a filler.
  int chroma_shift_x = 0;  ///< Log2 of the subsampling.
  int chroma_shift_y = 0;
  Coding coding{};
  /// If samples share little-endian words: the widths of a word's fields, from the lowest up. `coding` is
  /// then that of the unpacked samples.
  std::array<int, 4> field_bits{};

  [[nodiscard]] bool has(char component) const { return order.find(component) != std::string_view::npos; }
  [[nodiscard]] bool is_rgb() const { return has('R'); }
  [[nodiscard]] bool is_yuv() const { return has('U'); }
  [[nodiscard]] bool is_gray() const { return order == "Y"; }
  [[nodiscard]] bool is_deep() const { return coding.bits > 8; }
  [[nodiscard]] int sample_bytes() const { return is_deep() ? 2 : 1; }
  [[nodiscard]] int planes() const;
  /// The bits that a stored colour sample has at least.
  [[nodiscard]] int depth() const { return is_bit_packed() ? field_bits[0] : coding.bits; }

  [[nodiscard]] bool is_bit_packed() const { return field_bits[0] != 0; }
  [[nodiscard]] int fields() const { return field_bits[3] != 0 ? 4 : 3; }
  [[nodiscard]] int word_bytes() const { return 2 * sample_bytes(); }
  /// The fewest pixels of a row after which its first plane's layout repeats.
  [[nodiscard]] int block_pixels() const;
  /// The same samples as filters take them: each in bytes of its own, and 4:1:1 as 4:2:2.
  [[nodiscard]] const Format& unpacked() const;
  /// The same, but 4:2:2 in place of 4:2:0.
  [[nodiscard]] const Format& with_all_chroma_rows() const;

  /// A sensor's mosaic lies in memory as gray does. Its name begins with the colours of its first 2x2
  /// samples.
  [[nodiscard]] bool is_bayer() const { return name.find_first_not_of("rgb") >= 4; }
};

/// Common ones first, and among those the ones that lose the least.
std::span<const Format> raw_formats();
/// Those, and then the ones that only come in.
std::span<const Format> input_formats();
std::span<const Format> bayer_formats();

/// Of either kind. Null if there is none of that name.
const Format* find_format(std::string_view name);
/// Throws std::invalid_argument instead.
const Format& format_named(std::string_view name);

}  // namespace gpufilters
