#pragma once

#include <variant>

#include "filters/resample/homography.hpp"
#include "filters/resample/lens.hpp"

namespace gpufilters {

/// A perspective map, then perhaps a lens, and then a scaling and a shift.
struct CurvedMap {
  Homography perspective;
  std::optional<Lens> lens{};
  Point scale{1, 1};
  Point offset{};
};

/// Where in a source each pixel of a target lies.
using SourceMap = std::variant<Affine, CurvedMap>;

}  // namespace gpufilters
