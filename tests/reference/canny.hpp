// What gpucanny computes.
#pragma once

#include "reference/picture.hpp"

namespace reference {

enum class Norm { l2, l1 };
enum class CannyMode { edges, mask, overlay };

struct CannySettings {
  double low_threshold = 50;
  double high_threshold = 150;
  double sigma = 1;
  Norm norm = Norm::l2;
  int aperture = 3;
  bool normalize = false;
  CannyMode mode = CannyMode::edges;
  unsigned edge_color = 0xff00ff00;
  bool auto_threshold = false;
};

struct Thresholds {
  double low = 0;
  double high = 0;
};

/// The Gaussian's weights, which sum to 256.
std::vector<int> gaussian_taps(double sigma);

/// 255 on an edge of the full-range gray `levels`, else 0.
Plane canny_edges(const Plane& levels, const CannySettings& settings = {});

/// The thresholds that canny_edges uses. Given back as settings, picked ones find the same edges.
Thresholds canny_thresholds(const Plane& levels, const CannySettings& settings);

Picture canny(const Picture& picture, const Encoding& to, const CannySettings& settings = {});

}  // namespace reference
