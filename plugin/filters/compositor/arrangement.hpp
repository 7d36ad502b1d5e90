// Where a compositor's pictures go, and which of them show.
#pragma once

#include <span>
#include <vector>

#include "video/geometry.hpp"

namespace gpufilters {

/// A side below 0 is the picture's own. Either way the picture gets the frame's pixel shape.
Rectangle place_freely(const Rectangle& asked, bool keeps_shape, const Geometry& picture, Ratio frame_aspect);

/// Whole, and as large as fits in the middle of one of `count` cells. With no `columns` the grid is square.
Rectangle place_in_grid(int cell, int count, int columns, const Geometry& picture, const Geometry& frame);

/// It is empty, with no width or no height, if they do not meet.
Rectangle overlap(const Rectangle& a, const Rectangle& b);
inline bool is_empty(const Rectangle& area) { return area.width <= 0 || area.height <= 0; }

/// The pieces of an area that none of the covers lies on. All are inside a frame.
std::vector<Rectangle> uncovered(const Rectangle& area, std::span<const Rectangle> covers);

}  // namespace gpufilters
