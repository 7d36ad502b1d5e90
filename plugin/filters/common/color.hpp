// The fixed-point colour arithmetic that kernels are given.
#pragma once

#include <cstdint>

#include "kernel_arguments.hpp"
#include "video/color.hpp"

namespace gpufilters {

kernel::ColorMatrix color_matrix(const ColorSpace& from, const ColorSpace& to);

/// An ARGB property's value as a pixel of `to`: the components from the lowest byte up, then alpha.
std::uint32_t to_pixel(std::uint32_t argb, const ColorSpace& to);

enum class Weights { Luma, Bt601, Bt709, Average };

kernel::Weighing weighing(const ColorSpace& from, Weights weights);

}  // namespace gpufilters
