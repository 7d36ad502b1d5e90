#pragma once

#include "memory/frame_exchange.hpp"
#include "video/direction.hpp"

namespace gpufilters {

inline Treatment treatment_for(Direction direction) {
  if (direction == Direction::Identity) return Treatment::Untouched;
  return Reflections::of(direction).transpose ? Treatment::Redrawn : Treatment::InPlace;
}

}  // namespace gpufilters
