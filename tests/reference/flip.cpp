#include "reference/flip.hpp"

#include "reference/convert.hpp"

namespace reference {
namespace {

Plane flip_plane(const Plane& plane, Direction direction) {
  const int right = plane.width - 1;
  const int bottom = plane.height - 1;
  const auto source = [&](int x, int y) {
    switch (direction) {
      case Direction::right_90: return plane(y, bottom - x);
      case Direction::half_turn: return plane(right - x, bottom - y);
      case Direction::left_90: return plane(right - y, x);
      case Direction::horizontal: return plane(right - x, y);
      case Direction::vertical: return plane(x, bottom - y);
      case Direction::ul_lr: return plane(y, x);
      case Direction::ur_ll: return plane(right - y, bottom - x);
      case Direction::identity: break;
    }
    return plane(x, y);
  };
  return swaps_sides(direction) ? Plane::of(plane.height, plane.width, source)
                                : Plane::of(plane.width, plane.height, source);
}

/// 4:2:2 chroma after a quarter turn: repeated to every pixel, turned, and averaged in pairs again.
Plane turn_422_chroma(const Plane& chroma, int width, Direction direction) {
  const Plane turned =
      flip_plane(Plane::of(width, chroma.height, [&](int x, int y) { return chroma(x / 2, y); }), direction);
  return Plane::of(divide_up(turned.width, 2), turned.height,
                   [&](int x, int y) { return (turned(2 * x, y) + turned.clamped(2 * x + 1, y) + 1) / 2; });
}

}  // namespace

bool swaps_sides(Direction direction) {
  return direction == Direction::right_90 || direction == Direction::left_90 ||
         direction == Direction::ul_lr || direction == Direction::ur_ll;
}

Picture flip(const Picture& picture, const Encoding& to, Direction direction) {
  const Format& format = picture.format();
  const bool turns = swaps_sides(direction);
  Picture result(picture.encoding, turns ? picture.height : picture.width,
                 turns ? picture.width : picture.height);
  for (int c = 0; c < format.components(); ++c) {
    const Plane& plane = picture.components[c];
    result.components[c] = turns && format.span_x(c) != format.span_y(c)
                               ? turn_422_chroma(plane, picture.width, direction)
                               : flip_plane(plane, direction);
  }
  return convert(result, to);
}

}  // namespace reference
