// What gpublobs finds, what gpublur hides and what gpudraw draws.
#pragma once

#include <functional>

#include "reference/blur.hpp"

namespace reference {

struct Blob {
  bool operator==(const Blob&) const = default;

  int x = 0, y = 0, width = 0, height = 0, area = 0;
  double centre_x = 0, centre_y = 0;
};
std::ostream& operator<<(std::ostream& out, const Blob& blob);

/// The connected areas of values above the threshold: the largest first, and equal ones in reading order.
std::vector<Blob> blobs(const Plane& levels, int threshold = 127, bool joins_corners = true);

/// In real numbers, so a device is within a step of it. An opaque picture's regions keep only the means of
/// their cells.
Picture hide(const Picture& picture, std::vector<Rectangle> regions, bool in_blocks = false);
Picture fill(const Picture& picture, unsigned argb, Where where, const std::vector<Rectangle>& regions);

/// One ARGB word for each pixel of an area, over an opaque picture.
Picture overlay(const Picture& picture, const Rectangle& area,
                const std::function<unsigned(int x, int y)>& argb_at);
Picture outline(const Picture& picture, const Rectangle& box, int thickness, unsigned argb);

}  // namespace reference
