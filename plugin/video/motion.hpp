#pragma once

#include <functional>

#include "video/direction.hpp"
#include "video/point_map.hpp"

namespace gpufilters {

/// How an element's settings move pixels, and what else of them shows in its output. Caps, metas and pointer
/// events all follow from it.
struct Motion {
  enum class Sizing {
    Kept,  ///< But for an exchange of width and height.
    FromSettings,
    FromDownstream,
    AnyShapeFromDownstream,  ///< Pixels become oblong to keep the picture's shape, if they may.
  };

  static Motion of(Direction direction) {
    return {
        .reflections = Reflections::of(direction),
        .size = [direction](const Geometry& input) { return flipped(input, direction); },
        .map = [direction](const Geometry& input,
                           const Geometry&) { return PointMap(flip_target_to_source(input, direction)); }};
  }

  [[nodiscard]] bool mixes_fields() const { return resamples || reflections.transpose; }
  [[nodiscard]] bool swaps_fields(int height) const {
    return !mixes_fields() && reflections.reverse_rows && height % 2 == 0;
  }
  [[nodiscard]] bool is_sized_downstream() const { return sizing >= Sizing::FromDownstream; }
  [[nodiscard]] bool moves() const { return scales || reorients(); }
  [[nodiscard]] bool reorients() const {
    return mixes_fields() || reflections.reverse_columns || reflections.reverse_rows;
  }

  Reflections reflections{};  ///< Unless it resamples.
  bool resamples = false;
  bool scales = false;  ///< Along the axes only, and field by field.
  Sizing sizing = Sizing::Kept;
  int pictures_per_frame = 0;   ///< That it makes of an interlaced frame, if it deinterlaces.
  bool overrules_scan = false;  ///< It deinterlaces frames whose caps say progressive too.
  bool adds_color = false;      ///< So gray input had best not stay gray.
  /// The output's; where downstream decides, the one that is preferred.
  std::function<Geometry(const Geometry& input)> size = std::identity{};
  std::function<PointMap(const Geometry& input, const Geometry& output)> map =
      [](const Geometry&, const Geometry&) { return PointMap(); };
};

}  // namespace gpufilters
