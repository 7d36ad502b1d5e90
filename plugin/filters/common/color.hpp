// The fixed-point colour arithmetic that kernels are given.
#pragma once

#include <cstdint>
#include <functional>

#include "kernel_arguments.hpp"
#include "video/color.hpp"

namespace gpufilters {

/// An affine change of the source's colours, before they are converted. It may be empty.
using Adjustment = std::function<Color(const Color&)>;

kernel::ColorMatrix color_matrix(const ColorSpace& from, const ColorSpace& to, const Adjustment& adjust = {});

/// An ARGB property's value as a pixel of `to`: the components from the lowest byte up, then alpha.
std::uint32_t to_pixel(std::uint32_t argb, const ColorSpace& to);

kernel::DeepMatrix deep_matrix(const SampleScale& from, const SampleScale& to, const Adjustment& adjust = {});
/// The same for samples that carry bits after their point, `bits` in all.
kernel::DeepMatrix with_fraction(kernel::DeepMatrix matrix, int bits);

/// What `to_pixel` gives, widened as a kernel would.
kernel::DeepColor to_deep_color(std::uint32_t argb, const SampleScale& to);

/// Between samples and full-range RGB from 0 to 1. White is no less than 1. What an adjustment adds to black
/// is left out.
kernel::RealMatrix to_unit_rgb(const SampleScale& from, const Adjustment& adjust = {});
kernel::RealMatrix from_unit_rgb(const SampleScale& to);

enum class Weights { Luma, Bt601, Bt709, Average };

kernel::Weighing weighing(const ColorSpace& from, Weights weights);

}  // namespace gpufilters
