#include "filters/compositor/arrangement.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "filters/scale/fitting.hpp"
#include "video/frame.hpp"

namespace gpufilters {
namespace {

int saturated(double value) { return static_cast<int>(std::clamp<double>(value, INT32_MIN, INT32_MAX)); }

Rectangle centred_in(const Rectangle& box, const Geometry& picture, const Geometry& frame) {
  if (is_empty(box)) return {};
  const Rectangle inner =
      Fitting::of(picture, {box.width, box.height, frame.pixel_aspect, frame.is_subsampled}, Fit::Pad)
          .picture;
  return {saturated(1.0 * box.x + inner.x), saturated(1.0 * box.y + inner.y), inner.width, inner.height};
}

}  // namespace

Rectangle place_freely(const Rectangle& asked, bool keeps_shape, const Geometry& picture,
                       Ratio frame_aspect) {
  Rectangle box{asked.x, asked.y, asked.width < 0 ? picture.width : asked.width,
                asked.height < 0 ? picture.height : asked.height};
  if (keeps_shape) return centred_in(box, picture, {.pixel_aspect = frame_aspect});
  box.width = saturated(std::round(box.width * picture.pixel_aspect.value() / frame_aspect.value()));
  return box;
}

Rectangle place_in_grid(int cell, int count, int columns, const Geometry& picture, const Geometry& frame) {
  if (columns == 0) columns = static_cast<int>(std::ceil(std::sqrt(count)));
  const int rows = divide_up(count, columns), multiple = frame.is_subsampled ? 2 : 1;
  const auto edge = [multiple](int index, int parts, int length) {
    return index == parts ? length
                          : static_cast<int>(std::int64_t{length} * index / parts) / multiple * multiple;
  };
  const int column = cell % columns, row = cell / columns;
  const int left = edge(column, columns, frame.width), top = edge(row, rows, frame.height);
  return centred_in(
      {left, top, edge(column + 1, columns, frame.width) - left, edge(row + 1, rows, frame.height) - top},
      picture, frame);
}

Rectangle overlap(const Rectangle& a, const Rectangle& b) {
  const int left = std::max(a.x, b.x), top = std::max(a.y, b.y);
  return {left, top, saturated(std::max(std::min(1.0 * a.x + a.width, 1.0 * b.x + b.width) - left, 0.0)),
          saturated(std::max(std::min(1.0 * a.y + a.height, 1.0 * b.y + b.height) - top, 0.0))};
}

std::vector<Rectangle> uncovered(const Rectangle& area, std::span<const Rectangle> covers) {
  std::vector<Rectangle> pieces, rest;
  if (!is_empty(area)) pieces.push_back(area);
  for (const Rectangle& cover : covers) {
    rest.clear();
    for (const Rectangle& piece : pieces) {
      const Rectangle gone = overlap(piece, cover);
      if (is_empty(gone)) {
        rest.push_back(piece);
        continue;
      }
      const int right = gone.x + gone.width, bottom = gone.y + gone.height;
      for (const Rectangle& side : {Rectangle{piece.x, piece.y, piece.width, gone.y - piece.y},
                                    {piece.x, gone.y, gone.x - piece.x, gone.height},
                                    {right, gone.y, piece.x + piece.width - right, gone.height},
                                    {piece.x, bottom, piece.width, piece.y + piece.height - bottom}}) {
        if (!is_empty(side)) rest.push_back(side);
      }
    }
    pieces.swap(rest);
  }
  return pieces;
}

}  // namespace gpufilters
