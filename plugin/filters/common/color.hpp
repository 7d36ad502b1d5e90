// The fixed-point colour arithmetic that kernels are given.
#pragma once

#include <cstdint>

#include "filters/common/frame.hpp"
#include "filters/common/kernel_arguments.hpp"

namespace gpufilters {

enum class ColorModel { Gray, Rgb, Yuv };

/// What a pixel's three 8-bit components mean.
struct ColorSpace {
  static ColorSpace of(const FrameInfo& frame);

  ColorModel model = ColorModel::Rgb;
  bool full_range = true;
  YuvMatrix matrix = YuvMatrix::Bt601;  ///< The default unless the model is Yuv.

  bool operator==(const ColorSpace&) const = default;
};

inline constexpr ColorSpace kFullRangeRgb{};

kernel::ColorMatrix color_matrix(const ColorSpace& from, const ColorSpace& to);

/// An ARGB property's value as a pixel of `to`: the components from the lowest byte up, then alpha.
std::uint32_t to_pixel(std::uint32_t argb, const ColorSpace& to);

enum class Weights { Luma, Bt601, Bt709, Average };

kernel::Weighing weighing(const ColorSpace& from, Weights weights);

}  // namespace gpufilters
