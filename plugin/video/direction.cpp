#include "video/direction.hpp"

namespace gpufilters {

Reflections Reflections::of(Direction direction) {
  switch (direction) {
    case Direction::Clockwise: return {false, true, true};
    case Direction::Half: return {true, true, false};
    case Direction::Counterclockwise: return {true, false, true};
    case Direction::Horizontal: return {true, false, false};
    case Direction::Vertical: return {false, true, false};
    case Direction::Transpose: return {false, false, true};
    case Direction::AntiTranspose: return {true, true, true};
    default: return {false, false, false};
  }
}

Geometry flipped(const Geometry& input, Direction direction) {
  if (!Reflections::of(direction).transpose) return input;
  return {input.height, input.width, {input.pixel_aspect.denominator, input.pixel_aspect.numerator}};
}

Affine flip_target_to_source(const Geometry& input, Direction direction) {
  const Reflections reflections = Reflections::of(direction);
  const Point across{reflections.reverse_columns ? -1.0 : 1.0, 0};
  const Point down{0, reflections.reverse_rows ? -1.0 : 1.0};
  const Point origin{reflections.reverse_columns ? input.width - 1.0 : 0,
                     reflections.reverse_rows ? input.height - 1.0 : 0};
  return reflections.transpose ? Affine{origin, down, across} : Affine{origin, across, down};
}

}  // namespace gpufilters
