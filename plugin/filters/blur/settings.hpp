#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "video/geometry.hpp"

namespace gpufilters {

enum class BlurMethod { Gaussian, Box, Median, Pixelate, Sharpen, Fill };
enum class Where { Everywhere, Inside, Outside };

inline constexpr int kLargestMedian = 15;

struct BlurSettings {
  [[nodiscard]] bool has_sigma() const {
    return method == BlurMethod::Gaussian || method == BlurMethod::Sharpen;
  }
  /// Whether each region keeps no more than the means of a few cells.
  [[nodiscard]] bool hides() const {
    return where == Where::Inside &&
           (method == BlurMethod::Fill || (is_automatic && method != BlurMethod::Sharpen));
  }
  [[nodiscard]] bool paints() const { return hides() || method == BlurMethod::Fill; }
  /// Of a box's or a median's window.
  [[nodiscard]] int radius() const {
    return (method == BlurMethod::Median ? std::min(size, kLargestMedian) : size) / 2;
  }

  BlurMethod method = BlurMethod::Gaussian;
  double sigma = 2;   ///< 0 to 32.
  int size = 5;       ///< 1 to 255.
  double amount = 1;  ///< 0 to 8.
  Where where = Where::Everywhere;
  std::vector<Rectangle> regions{};
  bool is_automatic = false;  ///< The strength was left to the filter.
  std::uint32_t fill_color = 0xff000000;
};

}  // namespace gpufilters
