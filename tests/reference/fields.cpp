#include "reference/fields.hpp"

#include "reference/convert.hpp"

namespace reference {
namespace {

/// Beyond the plane, the nearest row of the same field stands in.
int in_field(const Plane& plane, int x, int y) {
  while (y < 0) y += 2;
  while (y >= plane.height) y -= 2;
  return plane(x, std::max(y, 0));
}

/// The five fields around one in time, by their distance from it.
struct Column {
  [[nodiscard]] int at(int time, int below) const { return in_field(*planes.at(2 + time), x, y + below); }
  /// In the fields just before and after, so far above and below.
  [[nodiscard]] int woven(int distance) const {
    return at(-1, -distance) + at(-1, distance) + at(1, -distance) + at(1, distance);
  }

  std::array<const Plane*, 5> planes;
  int x;
  int y;
};

/// In eighths of a step.
int missing_sample(const Column& column, bool is_alone) {
  const int above = column.at(0, -1), below = column.at(0, 1);
  const int spatial = 142 * (above + below) - 14 * (column.at(0, -3) + column.at(0, 3));
  if (is_alone) return spatial >> 5;

  const int flicker = std::abs(column.at(-1, 0) - column.at(1, 0));
  const int detail = 33 * (column.woven(0) - column.woven(2)) - 9 * (column.woven(0) - column.woven(4));
  const int disagreement = 4 * flicker + std::abs(4 * (above + below) - column.woven(0) - column.woven(2));
  const int guess = (spatial + (4 * std::abs(above - below) > disagreement ? detail : detail >> 2)) >> 5;

  const auto change = [&](int time) {
    return std::abs(column.at(time, -1) - above) + std::abs(column.at(time, 1) - below);
  };
  const int motion = flicker + 3 * std::max(change(-2), change(2));
  const int lean = column.woven(2) - 2 * (above + below);
  const int comb = std::max(std::min(column.woven(0) - 4 * std::max(above, below), lean),
                            std::min(4 * std::min(above, below) - column.woven(0), -lean));
  const int room = std::clamp(5 * comb, motion, 4 * motion);
  return std::clamp(guess, 2 * column.woven(0) - room, 2 * column.woven(0) + room);
}

}  // namespace

Picture field_of(const Picture& picture, int parity) {
  Picture field(picture.encoding, picture.width, divide_up(picture.height - parity, 2));
  for (size_t c = 0; c < field.components.size(); ++c) {
    Plane& plane = field.components[c];
    plane = Plane::of(plane.width, plane.height,
                      [&](int x, int y) { return in_field(picture.components[c], x, 2 * y + parity); });
  }
  return field;
}

Picture woven(const Picture& top, const Picture& bottom) {
  Picture picture(top.encoding, top.width, top.height + bottom.height);
  for (size_t c = 0; c < picture.components.size(); ++c) {
    Plane& plane = picture.components[c];
    plane = Plane::of(plane.width, plane.height,
                      [&](int x, int y) { return (y % 2 == 0 ? top : bottom).components[c](x, y / 2); });
  }
  return picture;
}

Picture by_fields(const Picture& picture, const Encoding& to, const AnyFilter& filter) {
  return woven(filter(field_of(picture, 0), to), filter(field_of(picture, 1), to));
}

Picture with_fields_together(const Picture& picture, const Encoding& to, const AnyFilter& filter) {
  return by_fields(
      filter(by_fields(picture, with_all_chroma_rows(picture.encoding), convert), with_all_chroma_rows(to)),
      to, convert);
}

Picture deinterlace(const Picture* past, const Picture& now, const Picture* future, int parity,
                    bool is_second) {
  const bool is_alone = past == nullptr && future == nullptr;
  if (past == nullptr) past = is_alone ? &now : future;
  if (future == nullptr) future = past;
  Picture result = now;
  for (size_t c = 0; c < now.components.size(); ++c) {
    const Plane *old = &past->components[c], *own = &now.components[c], *coming = &future->components[c];
    result.components[c] = Plane::of(own->width, own->height, [&](int x, int y) {
      const Column column{{old, is_second ? own : old, own, is_second ? coming : own, coming}, x, y};
      return y % 2 == parity
                 ? (*own)(x, y)
                 : std::clamp((missing_sample(column, is_alone) + 4) >> 3, 0, now.format().max_sample());
    });
  }
  return result;
}

}  // namespace reference
