#pragma once

#include <array>
#include <cstddef>

#include "filters/scale/fitting.hpp"

namespace gpufilters {

enum class TensorChannels { Rgb, Bgr, Gray };

/// Arrays are in the order of the tensor's channels.
struct TensorSettings {
  [[nodiscard]] int channel_count() const { return channels == TensorChannels::Gray ? 1 : 3; }
  [[nodiscard]] std::size_t item_bytes() const {
    return std::size_t{1} * width * height * channel_count() * value_bytes;
  }

  int width = 0;
  int height = 0;
  Fit fit = Fit::Stretch;
  int resize = 0;  ///< With Fit::Crop, unless it is 0: the shorter side before the middle is cut out.
  ScaleMethod method = ScaleMethod::Bilinear;
  bool antialias = true;
  std::array<double, 3> mean{0, 0, 0};
  std::array<double, 3> deviation{1, 1, 1};
  std::array<int, 3> fill{114, 114, 114};
  TensorChannels channels = TensorChannels::Rgb;
  bool is_planar = true;
  int value_bytes = 4;  ///< 1 is a level, 2 a half and 4 a float.
};

}  // namespace gpufilters
