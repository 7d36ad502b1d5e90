// What gpuflip computes.
#pragma once

#include "reference/picture.hpp"

namespace reference {

/// Numbered as GstVideoOrientationMethod.
enum class Direction { identity, right_90, half_turn, left_90, horizontal, vertical, ul_lr, ur_ll };

bool swaps_sides(Direction direction);

/// Flips in the picture's own encoding, then converts.
Picture flip(const Picture& picture, const Encoding& to, Direction direction = Direction::horizontal);

}  // namespace reference
