#pragma once

#include "reference/picture.hpp"

namespace reference {

enum class LevelsMethod { stretch, manual, equalize, clahe };

struct LevelsSettings {
  LevelsMethod method = LevelsMethod::stretch;
  int black = -1;
  int white = -1;
  double gamma = 1;
  double clip = 0.5;
  double clip_limit = 2;
  int tiles = 8;
};

/// The sample values that become black and white.
std::pair<int, int> ends_of(const Picture& picture, const LevelsSettings& settings);

/// `fraction ^ (1 / gamma)`, both with 30 bits after the point, in the filter's integers.
int64_t apply_gamma(int64_t fraction, double gamma);

/// Of full-range 8-bit levels.
Plane equalize(const Plane& levels);
Plane clahe(const Plane& levels, double clip_limit, int tiles);

/// For a stream's first frame, which is not smoothed.
Picture levels(const Picture& picture, const Encoding& to, const LevelsSettings& settings = {});

}  // namespace reference
