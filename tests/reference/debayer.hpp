#pragma once

#include "reference/picture.hpp"

namespace reference {

enum class DebayerMethod { malvar, bilinear };

struct DebayerSettings {
  DebayerMethod method = DebayerMethod::malvar;
  int black_level = 0;
  double red_gain = 1;
  double blue_gain = 1;
};

/// What a sensor with this mosaic, such as "rggb12le", sees of a picture.
Picture mosaic_of(const Picture& picture, const Encoding& mosaic);

/// In the filter's integers: corrected samples have 10 bits, or 20 for a deep target.
Picture debayer(const Picture& mosaic, const Encoding& to, const DebayerSettings& settings = {});

/// In real numbers, rounded once to RGB of the target's depth.
Picture debayer_exactly(const Picture& mosaic, const Encoding& to, const DebayerSettings& settings = {});

}  // namespace reference
