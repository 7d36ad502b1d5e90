#pragma once

#include <span>
#include <string_view>

namespace gpufilters {

enum class Arrangement { Planar, SemiPlanar, Packed422, Interleaved };

/// In the order of the kernels' SAMPLE_ constants.
enum class SampleType { Bits8, Bits10Low, Bits10High, Bits16Little, Bits16Big };

/// A pixel format, as data: nothing else in the plugin knows one by name.
struct Format {
  std::string_view name;  ///< GStreamer's.
  Arrangement arrangement;
  std::string_view order;  ///< The components as they lie in memory. `x` is a filler.
  int chroma_shift_x = 0;  ///< Log2 of the subsampling.
  int chroma_shift_y = 0;
  SampleType sample_type = SampleType::Bits8;

  [[nodiscard]] bool has(char component) const { return order.find(component) != std::string_view::npos; }
  [[nodiscard]] bool is_rgb() const { return has('R'); }
  [[nodiscard]] bool is_yuv() const { return has('U'); }
  [[nodiscard]] bool is_gray() const { return order == "Y"; }
  [[nodiscard]] bool is_deep() const { return sample_type != SampleType::Bits8; }
  [[nodiscard]] int sample_bytes() const { return is_deep() ? 2 : 1; }
  [[nodiscard]] int planes() const;
};

/// Common formats first, and among those the ones that lose the least.
std::span<const Format> all_formats();

/// Throws std::invalid_argument if there is none of that name.
const Format& format_named(std::string_view name);

}  // namespace gpufilters
