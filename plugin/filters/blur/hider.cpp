#include "filters/blur/hider.hpp"

#include <bit>

#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

constexpr int kSmallestCell = 4, kPixelsInSlice = 4096, kMostSlices = 16, kGroupSize = 128;

int cell_side(const Rectangle& region) {
  const int longer = std::min(std::max(region.width, region.height), kernel::HIDING_CELLS * kMaxFrameSide);
  return std::max(divide_up(longer, kernel::HIDING_CELLS), kSmallestCell);
}

/// A sliver would show finer detail than a cell, so it joins its neighbour.
int cells_along(int length, int cell) {
  return std::clamp((length + cell / 2) / cell, 1, +kernel::HIDING_CELLS);
}

float slope_of(int cell, BlurMethod method) {
  return method == BlurMethod::Pixelate ? 0.5F : 0.5F / static_cast<float>(cell);
}

}  // namespace

Rectangle within_field(const Rectangle& region, int parity) {
  const auto field_row = [&](std::int64_t row) { return static_cast<int>((row + 1 - parity) >> 1); };
  return {region.x, field_row(region.y), region.width,
          field_row(std::int64_t{region.y} + region.height) - field_row(region.y)};
}

Hider::Hider(Engine& engine)
    : sum_cells_(engine),
      paint_cells_(engine),
      pictures_{{{TileLists(engine)}, {TileLists(engine)}, {TileLists(engine)}}} {}

void Hider::stage(Workspace& workspace, const FrameInfo& frame, std::span<const Rectangle> regions,
                  const BlurSettings& settings) {
  std::vector<Rectangle> all;
  if (settings.where != Where::Everywhere) {
    all = settings.regions;
    all.insert(all.end(), regions.begin(), regions.end());
  }
  std::ranges::stable_sort(all, std::greater{}, cell_side);
  if (frame.scan != Scan::Interlaced) stage(workspace, frame, std::nullopt, all, settings);
  if (frame.scan == Scan::Progressive) return;
  for (const int parity : {0, 1}) stage(workspace, frame, parity, all, settings);
}

void Hider::stage(Workspace& workspace, const FrameInfo& frame, std::optional<int> field,
                  std::span<const Rectangle> regions, const BlurSettings& settings) {
  auto& [lists, how, averaged] = picture_of(field);
  const int height = field ? frame.one_field(*field).height : frame.height;
  const bool fills = settings.method == BlurMethod::Fill;
  lists.start(frame.width, height);
  std::vector<int> places;
  int largest = 0;
  for (const Rectangle& region : regions) {
    const kernel::Bounds bounds =
        bounds_within(field ? within_field(region, *field) : region, frame.width, height);
    if (is_empty(bounds)) continue;
    const int side = cell_side(region), cell_height = field ? divide_up(side, 2) : side;
    const int place = lists.add(kernel::HiddenRegion{
        bounds, side, cell_height, slope_of(side, settings.method), slope_of(cell_height, settings.method),
        settings.where == Where::Inside ? cells_along(bounds.right - bounds.left, side) : 0,
        cells_along(bounds.bottom - bounds.top, cell_height), static_cast<int>(places.size())});
    if (!lists.cover(place, bounds, true) || fills) continue;
    places.push_back(place);
    largest = std::max(largest, std::min(side, frame.width) * std::min(cell_height, height));
  }
  if (settings.where != Where::Inside) {
    const kernel::Bounds whole{0, 0, frame.width, height};
    lists.cover(lists.add(kernel::HiddenRegion{whole, frame.width, height, 0, 0, 1, 1, 0}), whole, true);
  }
  averaged = static_cast<int>(places.size());
  how.first_region = lists.add(0) + 1;
  for (const int place : places) lists.add(place);
  lists.store(workspace);
  how.listed = lists.listed();
  how.slices = fills ? 0 : std::clamp(divide_up(largest, kPixelsInSlice), 1, kMostSlices);
  how.fills = fills ? 1 : 0;
  how.color = to_deep_color(fills ? settings.fill_color : 0, frame.sample_scale());
  workspace.take(shares_, std::bit_ceil(4 * sizeof(int) * kernel::HIDING_CELLS * kernel::HIDING_CELLS *
                                            how.slices * averaged +
                                        4));
}

void Hider::run(const Job& job) {
  const auto& [lists, how, averaged] = picture_of(job.field);
  if (how.listed.tiles == 0) return;
  const Frame& target = job.target.value();
  const kernel::FrameLayout from = layout_of(job.source.info);
  if (averaged > 0) {
    sum_cells_.in_groups(
        {averaged, kernel::HIDING_CELLS * kernel::HIDING_CELLS * how.slices}, kGroupSize,
        {.source = job.source.buffer, .from = from, .table = *lists, .how = how, .shares = *shares_});
  }
  paint_cells_.in_groups({how.listed.tiles, 1}, 2 * kGroupSize,
                         {.source = job.source.buffer,
                          .from = from,
                          .target = target.buffer,
                          .to = layout_of(target.info),
                          .table = *lists,
                          .how = how,
                          .shares = *shares_});
}

}  // namespace gpufilters
