#include "filters/scale/fitting.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace gpufilters {
namespace {

/// The start and the length of a picture that would best be `wanted` long, in the middle of `room`.
std::pair<int, int> centred(double wanted, int room, int multiple) {
  const double units = std::max(std::floor(wanted / multiple + 0.5), 1.0);
  const int length = static_cast<int>(std::min<double>(units * multiple, room));
  return {(room - length) / 2 / multiple * multiple, length};
}

}  // namespace

Fitting Fitting::of(const Geometry& input, const Geometry& output, Fit fit) {
  Fitting fitting{.corner = {},
                  .size = {1.0 * input.width, 1.0 * input.height},
                  .picture = {0, 0, output.width, output.height}};
  // The source's shape, in the target's pixels. Products of whole numbers keep equal shapes equal.
  const double wide = 1.0 * input.width * input.pixel_aspect.numerator * output.pixel_aspect.denominator;
  const double high = 1.0 * input.height * input.pixel_aspect.denominator * output.pixel_aspect.numerator;
  if (fit == Fit::Stretch || wide * output.height == high * output.width) return fitting;

  const bool is_wider = wide * output.height > high * output.width;
  Rectangle& picture = fitting.picture;
  const int multiple = output.is_subsampled ? 2 : 1;
  if (fit == Fit::Pad && is_wider) {
    std::tie(picture.y, picture.height) = centred(output.width * high / wide, output.height, multiple);
  } else if (fit == Fit::Pad) {
    std::tie(picture.x, picture.width) = centred(output.height * wide / high, output.width, multiple);
  } else if (is_wider) {
    fitting.size.x = input.width * high * output.width / (wide * output.height);
  } else {
    fitting.size.y = input.height * wide * output.height / (high * output.width);
  }
  fitting.corner = {(input.width - fitting.size.x) / 2, (input.height - fitting.size.y) / 2};
  return fitting;
}

Affine Fitting::target_to_source() const {
  const Affine steps{{}, {size.x / picture.width, 0}, {0, size.y / picture.height}};
  return steps.taking({picture.x - 0.5, picture.y - 0.5}, {corner.x - 0.5, corner.y - 0.5});
}

bool Fitting::is_identity(const Geometry& input, const Geometry& output) const {
  return input.width == output.width && input.height == output.height &&
         *this == of(input, output, Fit::Stretch);
}

}  // namespace gpufilters
