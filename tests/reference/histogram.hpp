// What gpuhistogram counts.
#pragma once

#include <array>

#include "reference/picture.hpp"

namespace reference {

using Bins = std::array<uint32_t, 256>;

enum class Channels { rgb, luma, yuv };

struct HistogramSettings {
  Channels channels = Channels::rgb;
  Rectangle region{};  ///< Clipped to the frame. A size of 0 reaches the far edge.
  bool skip_transparent = false;
};

/// One channel's bins and figures. With no samples, all are 0.
struct Channel {
  std::string name;  ///< "red", "green", "blue"; "luma"; "y", "u", "v".
  Bins bins{};
  double mean = 0;
  double clipped_low = 0;   ///< The share of samples at or below the range's bottom.
  double clipped_high = 0;  ///< The share at or above its top.
  unsigned median = 0;
  unsigned min = 0;
  unsigned max = 0;
};

struct Histogram {
  unsigned pixels = 0;
  std::vector<Channel> channels;
};

Histogram histogram(const Picture& picture, const HistogramSettings& settings = {});

}  // namespace reference
