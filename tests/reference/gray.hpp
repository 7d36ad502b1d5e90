// What gpugray computes.
#pragma once

#include "reference/picture.hpp"

namespace reference {

enum class Weights { luma, bt601, bt709, average };

/// The full-range gray level of each pixel.
Plane gray_levels(const Picture& picture, Weights weights);

Picture gray(const Picture& picture, const Encoding& to, Weights weights = Weights::luma);

}  // namespace reference
