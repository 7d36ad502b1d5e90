#include "reference/morphology.hpp"

#include <cmath>

#include "reference/convert.hpp"
#include "reference/gray.hpp"

namespace reference {
namespace {

Plane subtracted(Plane plane, const Plane& other) {
  std::ranges::transform(plane.values, other.values, plane.values.begin(), std::minus());
  return plane;
}

Plane negative(const Plane& plane) { return subtracted(Plane(plane.width, plane.height, 65535), plane); }

Plane dilated(const Plane& plane, const MorphologySettings& settings) {
  const int radius = settings.size / 2;
  Plane result(plane.width, plane.height);
  for (int dy = -radius; dy <= radius; ++dy) {
    int reach = settings.shape == WindowShape::cross && dy != 0 ? 0 : radius;
    if (settings.shape == WindowShape::ellipse)
      reach = static_cast<int>(std::lround(std::sqrt(radius * radius - dy * dy)));
    for (int y = std::max(-dy, 0); y < std::min(plane.height - dy, plane.height); ++y) {
      for (int dx = -reach; dx <= reach; ++dx) {
        for (int x = std::max(-dx, 0), end = std::min(plane.width - dx, plane.width); x < end; ++x)
          result(x, y) = std::max(result(x, y), plane(x + dx, y + dy));
      }
    }
  }
  return result;
}

Plane operated(const Plane& levels, const MorphologySettings& settings) {
  const auto dilate = [&](const Plane& plane) { return dilated(plane, settings); };
  const auto erode = [&](const Plane& plane) { return negative(dilate(negative(plane))); };
  switch (settings.operation) {
    case Operation::dilate: return dilate(levels);
    case Operation::erode: return erode(levels);
    case Operation::open: return dilate(erode(levels));
    case Operation::close: return erode(dilate(levels));
    case Operation::gradient: return subtracted(dilate(levels), erode(levels));
    case Operation::top_hat: return subtracted(levels, dilate(erode(levels)));
    default: return subtracted(erode(dilate(levels)), levels);
  }
}

}  // namespace

Picture morphology(const Picture& picture, const Encoding& to, const MorphologySettings& settings) {
  if (picture.format().depth > 8)
    return from_deep_levels(operated(deep_levels(picture, Weights::luma), settings), to, picture);
  return from_levels(operated(luma(picture), settings), to, &picture);
}

}  // namespace reference
