#pragma once

#include <cstdint>

namespace gpufilters {

enum class Interpolation { Bilinear, Nearest, Bicubic };
/// In the order of the kernels' BORDER_ constants.
enum class Border { Fill, Clamp, Wrap, Mirror };
enum class Sampling { Auto, Image, Buffer };

/// How a source is read between and around its pixels.
struct SamplingSettings {
  /// From any settings that have these fields.
  static SamplingSettings of(const auto& settings) {
    return {settings.interpolation, settings.border, settings.fill_color, settings.sampling};
  }

  Interpolation interpolation = Interpolation::Bilinear;
  Border border = Border::Fill;
  std::uint32_t fill_color = 0xff000000;
  Sampling sampling = Sampling::Auto;
};

}  // namespace gpufilters
