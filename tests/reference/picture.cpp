#include "reference/picture.hpp"

#include <cstdlib>
#include <ostream>
#include <sstream>

namespace reference {

Picture::Picture(const Encoding& encoding, int width, int height)
    : encoding(encoding), width(width), height(height) {
  for (int c = 0; c < format().components(); ++c) {
    components.emplace_back(divide_up(width, format().span_x(c)), divide_up(height, format().span_y(c)));
  }
}

Picture crop(const Picture& picture, const Rectangle& part) {
  Picture result(picture.encoding, part.width, part.height);
  for (int c = 0; c < picture.format().components(); ++c) {
    const int left = part.x / picture.format().span_x(c);
    const int top = part.y / picture.format().span_y(c);
    Plane& plane = result.components[c];
    plane = Plane::of(plane.width, plane.height,
                      [&](int x, int y) { return picture.components[c](left + x, top + y); });
  }
  return result;
}

Picture storable(Picture picture) {
  const Format& format = picture.format();
  for (int c = 0; c < format.components(); ++c) {
    if (format.stored_bits(c) == format.depth) continue;
    for (int& sample : picture.components[c].values)
      sample =
          rescale(rescale(sample, format.depth, format.stored_bits(c)), format.stored_bits(c), format.depth);
  }
  return picture;
}

int tolerance_for(const Format& format, int levels) {
  const int coarsest = format.fields.empty() ? format.depth : std::ranges::min(format.fields);
  const int step = coarsest < 8 && levels > 0 ? divide_up(format.max_sample(), (1 << coarsest) - 1) : 0;
  return std::max(levels * format.max_sample() / 255, step);
}

std::string difference(const Picture& got, const Picture& want, int tolerance) {
  std::ostringstream text;
  if (got.size() != want.size() || got.encoding != want.encoding) {
    text << "got " << got << ", wanted " << want;
    return text.str();
  }
  for (int c = 0; c < want.format().components(); ++c) {
    const Plane& actual = got.components[c];
    const Plane& wanted = want.components[c];
    int wrong = 0;
    int worst = 0;
    for (int y = 0; y < wanted.height; ++y) {
      for (int x = 0; x < wanted.width; ++x) {
        const int error = std::abs(actual(x, y) - wanted(x, y));
        if (error <= tolerance) continue;
        worst = std::max(worst, error);
        if (wrong++ > 0) continue;
        text << "component " << c << " of " << want << " is " << actual(x, y) << " at (" << x << ", " << y
             << "), wanted " << wanted(x, y);
      }
    }
    if (wrong > 0) text << "; " << wrong << " samples are off by up to " << worst << ".\n";
  }
  return text.str();
}

std::ostream& operator<<(std::ostream& out, const Picture& picture) {
  return out << picture.width << 'x' << picture.height << ' ' << to_string(picture.encoding);
}

}  // namespace reference
