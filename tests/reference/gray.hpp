// What gpugray computes.
#pragma once

#include "reference/picture.hpp"

namespace reference {

enum class Weights { luma, bt601, bt709, average };

/// The full-range gray level of each pixel.
Plane gray_levels(const Picture& picture, Weights weights);

/// Full-range levels at a deep picture's own depth, and a picture of those with its alpha.
Plane deep_levels(const Picture& picture, Weights weights);
Picture from_deep_levels(const Plane& levels, const Encoding& to, const Picture& source);

Picture gray(const Picture& picture, const Encoding& to, Weights weights = Weights::luma);

}  // namespace reference
