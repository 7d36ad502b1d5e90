// What gpuwarp approximates, in double precision.
#pragma once

#include "reference/resample.hpp"

namespace reference {

struct WarpSettings {
  std::vector<double> corners{};
  std::vector<double> matrix{};
  Size size{};  ///< A side of 0 is the input's.
  bool is_fisheye = false;
  std::vector<double> camera{};
  std::vector<double> distortion{};
  double zoom = 1;
  double skew = 0;
  Sampling sampling{};
  bool chroma_on_left = false;
};

Size warped_size(Size source, const WarpSettings& settings);

/// From a pixel of the output to its place in the source, if it has one.
std::function<std::optional<Point>(Point)> warp_map(Size source, const WarpSettings& settings);

/// Warps in the picture's own encoding, then converts.
Picture warp(const Picture& picture, const Encoding& to, const WarpSettings& settings);

}  // namespace reference
