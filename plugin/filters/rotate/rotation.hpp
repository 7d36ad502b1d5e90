// A rotation's settings, and the geometry that follows from them.
#pragma once

#include <cstdint>
#include <optional>

#include "filters/resample/sampling.hpp"
#include "video/direction.hpp"

namespace gpufilters {

enum class Canvas { Keep, Expand, Zoom, Crop };

struct RotateSettings {
  double angle = 0;  ///< Degrees, clockwise; finite.
  Interpolation interpolation = Interpolation::Bilinear;
  Canvas canvas = Canvas::Keep;
  Border border = Border::Fill;
  std::uint32_t fill_color = 0xff000000;
  double center_x = 0.5;
  double center_y = 0.5;
  Sampling sampling = Sampling::Auto;
};

struct Rotation {
  static Rotation of(const Geometry& input, const RotateSettings& settings);

  Geometry output;  ///< It can exceed kMaxFrameSide.
  Affine target_to_source;
  std::optional<Direction> flip;  ///< If the rotation only moves samples.
};

}  // namespace gpufilters
