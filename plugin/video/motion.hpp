#pragma once

#include <functional>

#include "video/direction.hpp"

namespace gpufilters {

/// How an element's settings move pixels. Caps, metas and pointer events all follow from it.
struct Motion {
  struct Placement {
    Geometry output;
    Affine target_to_source;
  };

  static Motion of(Direction direction) {
    return {.reflections = Reflections::of(direction), .place = [direction](const Geometry& input) {
              return Placement{flipped(input, direction), flip_target_to_source(input, direction)};
            }};
  }

  [[nodiscard]] bool mixes_fields() const { return resamples || reflections.transpose; }
  [[nodiscard]] bool swaps_fields(int height) const {
    return !mixes_fields() && reflections.reverse_rows && height % 2 == 0;
  }
  [[nodiscard]] bool moves() const {
    return mixes_fields() || reflections.reverse_columns || reflections.reverse_rows;
  }

  Reflections reflections{};  ///< Unless it resamples.
  bool resamples = false;
  bool resizes = false;  ///< Other than by exchanging width and height.
  std::function<Placement(const Geometry&)> place = [](const Geometry& input) {
    return Placement{input, {}};
  };
};

}  // namespace gpufilters
