#include "reference/regions.hpp"

#include <cmath>
#include <ostream>
#include <utility>

#include "reference/convert.hpp"

namespace reference {
namespace {

bool holds(const Rectangle& area, int x, int y) {
  return x >= area.x && y >= area.y && x - area.x < area.width && y - area.y < area.height;
}

/// Replaces each sample that has a pixel for which `is_touched` holds by the mean of `value` over its pixels.
Picture replaced(Picture picture, const std::function<bool(int, int)>& is_touched,
                 const std::function<double(int c, int x, int y)>& value) {
  for (int c = 0; c < picture.format().components(); ++c) {
    const int across = picture.format().span_x(c), down = picture.format().span_y(c);
    Plane& plane = picture.components[c];
    plane = Plane::of(plane.width, plane.height, [&](int column, int row) {
      const auto x_of = [&](int i) { return std::min(column * across + i % across, picture.width - 1); };
      const auto y_of = [&](int i) { return std::min(row * down + i / across, picture.height - 1); };
      bool touched = false;
      for (int i = 0; i < across * down; ++i) touched = touched || is_touched(x_of(i), y_of(i));
      double sum = 0;
      for (int i = 0; touched && i < across * down; ++i) sum += value(c, x_of(i), y_of(i));
      return touched ? std::lround(sum / (across * down)) : plane(column, row);
    });
  }
  return storable(picture);
}

int sample_at(const Picture& picture, int c, int x, int y) {
  return picture.components[c](x / picture.format().span_x(c), y / picture.format().span_y(c));
}

int part_of(const Pixel& pixel, int c, const Format& format) {
  return c < format.colors() ? pixel.color[c] : pixel.alpha;
}

int cell_of(const Rectangle& region) {
  return std::max(divide_up(std::max(region.width, region.height), 5), 4);
}

/// One side of a region, within the frame.
struct Cells {
  Cells(int start, int length, int size, int cell)
      : first(std::clamp(start, 0, size)),
        end(std::clamp(start + length, 0, size)),
        cell(cell),
        count(std::clamp(divide_rounded(std::max(end - first, 0), cell), 1, 5)) {}

  int index_of(int place) const { return std::clamp((place - first) / cell, 0, count - 1); }
  /// How much of cell `i` a pixel shows.
  double share(int i, int place, bool in_blocks) const {
    if (in_blocks) return i == index_of(place) ? 1 : 0;
    return std::max(1 - std::abs(std::clamp((place - first + 0.5) / cell - 0.5, 0.0, count - 1.0) - i), 0.0);
  }

  int first, end, cell, count;
};

}  // namespace

std::ostream& operator<<(std::ostream& out, const Blob& blob) {
  return out << blob.area << " pixels in " << blob.width << "x" << blob.height << " at " << blob.x << ","
             << blob.y << " about " << blob.centre_x << "," << blob.centre_y;
}

std::vector<Blob> blobs(const Plane& levels, int threshold, bool joins_corners) {
  Plane waiting =
      Plane::of(levels.width, levels.height, [&](int x, int y) { return levels(x, y) > threshold; });
  std::vector<Blob> all;
  for (int start = 0; start < levels.width * levels.height; ++start) {
    if (std::exchange(waiting.values[start], 0) == 0) continue;
    std::vector<std::pair<int, int>> pixels = {{start % levels.width, start / levels.width}};
    int left = levels.width, right = 0, bottom = 0;
    double sum_x = 0, sum_y = 0;
    for (size_t next = 0; next < pixels.size(); ++next) {
      const auto [x, y] = pixels[next];
      left = std::min(left, x);
      right = std::max(right, x + 1);
      bottom = std::max(bottom, y + 1);
      sum_x += x;
      sum_y += y;
      for (int i = 0; i < 9; ++i) {
        const int u = x + i % 3 - 1, v = y + i / 3 - 1;
        if ((joins_corners || u == x || v == y) && waiting.contains(u, v) &&
            std::exchange(waiting(u, v), 0) != 0)
          pixels.emplace_back(u, v);
      }
    }
    const int top = pixels[0].second, area = static_cast<int>(pixels.size());
    all.push_back({left, top, right - left, bottom - top, area, sum_x / area, sum_y / area});
  }
  std::ranges::stable_sort(all, std::greater{}, &Blob::area);
  return all;
}

Picture hide(const Picture& picture, std::vector<Rectangle> regions, bool in_blocks) {
  std::ranges::stable_sort(regions, std::greater{}, cell_of);
  Picture result = picture;
  for (auto region = regions.rbegin(); region != regions.rend(); ++region) {
    const Cells across(region->x, region->width, picture.width, cell_of(*region));
    const Cells down(region->y, region->height, picture.height, cell_of(*region));
    double sums[4][5][5] = {}, counts[5][5] = {};
    for (int y = down.first; y < down.end; ++y) {
      for (int x = across.first; x < across.end; ++x) {
        ++counts[down.index_of(y)][across.index_of(x)];
        for (int c = 0; c < picture.format().components(); ++c)
          sums[c][down.index_of(y)][across.index_of(x)] += sample_at(picture, c, x, y);
      }
    }
    result = replaced(
        result, [&](int x, int y) { return holds(*region, x, y); },
        [&](int c, int x, int y) {
          double value = 0;
          for (int row = 0; row < down.count; ++row) {
            for (int column = 0; column < across.count; ++column)
              value += down.share(row, y, in_blocks) * across.share(column, x, in_blocks) *
                       sums[c][row][column] / counts[row][column];
          }
          return value;
        });
  }
  return result;
}

Picture fill(const Picture& picture, unsigned argb, Where where, const std::vector<Rectangle>& regions) {
  const Pixel color = deep_pixel_of(argb, picture.encoding);
  const auto is_filled = [&](int x, int y) {
    return where == Where::everywhere || std::ranges::any_of(regions, [&](const Rectangle& each) {
                                           return holds(each, x, y);
                                         }) == (where == Where::inside);
  };
  return replaced(picture, is_filled, [&](int c, int, int) { return part_of(color, c, picture.format()); });
}

Picture overlay(const Picture& picture, const Rectangle& area,
                const std::function<unsigned(int x, int y)>& argb_at) {
  return replaced(
      picture, [&](int x, int y) { return holds(area, x, y); },
      [&](int c, int x, int y) {
        const unsigned argb = holds(area, x, y) ? argb_at(x - area.x, y - area.y) : 0;
        const double opacity = (argb >> 24) / 255.0;
        return sample_at(picture, c, x, y) * (1 - opacity) +
               part_of(deep_pixel_of(argb | 0xff000000, picture.encoding), c, picture.format()) * opacity;
      });
}

Picture outline(const Picture& picture, const Rectangle& box, int thickness, unsigned argb) {
  return overlay(picture, box, [&](int x, int y) {
    return std::min({x, y, box.width - 1 - x, box.height - 1 - y}) < thickness ? argb : 0;
  });
}

}  // namespace reference
