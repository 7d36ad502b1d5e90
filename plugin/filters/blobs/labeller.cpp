#include "filters/blobs/labeller.hpp"

#include <algorithm>
#include <limits>

namespace gpufilters {
namespace {

/// The device may keep so many more than are wanted, which saves it passes. The host drops them.
constexpr int kSpareRecords = 256;
/// Any others are fetched only if there turn out to be that many.
constexpr int kRecordsAtOnce = 1024;

std::size_t bytes_of(std::size_t records) {
  return sizeof(kernel::AreaCounts) + records * sizeof(kernel::AreaRecord);
}

Blob blob_of(const kernel::AreaRecord& record) {
  const auto side = [&](int axis) {
    const int start = kernel::MOST_ORDER - static_cast<int>(record.reach[axis]);
    const std::span sum = std::span(record.sums).subspan(std::size_t{2} * axis);
    return std::tuple(start, static_cast<int>(record.reach[2 + axis]) + 1 - start,
                      (sum[1] * 0x1p32 + sum[0]) / record.area);
  };
  const auto [x, width, centre_x] = side(0);
  const auto [y, height, centre_y] = side(1);
  return {{x, y, width, height}, record.area, {centre_x, centre_y}};
}

}  // namespace

Labeller::Labeller(Engine& engine)
    : engine_(engine),
      join_blocks_(engine),
      sum_areas_(engine),
      list_areas_(engine),
      choose_areas_(engine),
      measure_areas_(engine) {}

int Labeller::room() const { return limits_.max_regions + kSpareRecords; }

void Labeller::reserve(Workspace& workspace, Extent size, const BlobLimits& limits) {
  const int columns = divide_up(size.x, kernel::AREA_BLOCK), rows = divide_up(size.y, kernel::AREA_BLOCK);
  const bool joins_corners = limits.connectivity == Connectivity::Eight;
  constexpr int kThreadsOfAUnit = 2048;
  int sharing = 0;
  while (sharing < 2 && !join_blocks_.has_cpu_shape() &&
         columns * rows << (sharing + 1) <= kThreadsOfAUnit * join_blocks_.compute_units())
    ++sharing;
  grid_ = {columns, rows, (columns + 2) * (rows + 2), joins_corners ? 1 : 0, sharing};
  limits_ = limits;
  const std::size_t pieces = std::size_t{joins_corners ? 16U : 32U} * grid_.blocks;
  const std::size_t candidates =
      std::min(pieces, std::size_t{1} * size.x * size.y / std::max(limits.min_area, 1) + 1);
  workspace.take(blocks, sizeof(std::uint64_t) * kernel::BLOCK_WORDS * grid_.blocks,
                 Workspace::Contents::Zeros);
  for (Scratch<>* each : {&labels, &areas, &orders}) workspace.take(*each, sizeof(unsigned) * pieces);
  workspace.take(keys_, sizeof(std::uint64_t) * candidates);
  workspace.take(roots_, sizeof(unsigned) * candidates);
  workspace.take(results_, bytes_of(room()), Workspace::Contents::Zeros);
  workspace.take(fetched_, bytes_of(room()));
}

void Labeller::run() {
  const Extent tiles{divide_up(grid_.columns, kernel::AREA_TILE), divide_up(grid_.rows, kernel::AREA_TILE)};
  const int threads = kernel::AREA_TILE * kernel::AREA_TILE << grid_.sharing;
  join_blocks_.in_groups(tiles, threads,
                         {.blocks = *blocks, .labels = *labels, .grid = grid_, .results = *results_});
  sum_areas_.in_groups(
      tiles, threads,
      {.blocks = *blocks, .labels = *labels, .areas = *areas, .orders = *orders, .grid = grid_});
  list_areas_.in_groups(tiles, threads,
                        {.blocks = *blocks,
                         .labels = *labels,
                         .areas = *areas,
                         .orders = *orders,
                         .grid = grid_,
                         .least = limits_.min_area,
                         .most = limits_.max_area > 0 ? limits_.max_area : std::numeric_limits<int>::max(),
                         .keys = *keys_,
                         .roots = *roots_,
                         .results = *results_});
  choose_areas_.in_groups({1, 1}, 1024,
                          {.keys = *keys_,
                           .roots = *roots_,
                           .areas = *areas,
                           .wanted = limits_.max_regions,
                           .room = room(),
                           .results = *results_});
  measure_areas_.in_groups(
      tiles, threads,
      {.blocks = *blocks, .labels = *labels, .areas = *areas, .grid = grid_, .results = *results_});
  engine_.queue().download((*fetched_).data(), *results_, bytes_of(std::min(room(), kRecordsAtOnce)));
}

FoundBlobs Labeller::found() const {
  std::byte* fetched = (*fetched_).data();
  const auto [count, kept] = *reinterpret_cast<const kernel::AreaCounts*>(fetched);
  if (kept > kRecordsAtOnce)
    engine_.compute([&, bytes = bytes_of(kept)] { engine_.queue().download(fetched, *results_, bytes); })
        .wait();
  const std::span records(reinterpret_cast<kernel::AreaRecord*>(fetched + sizeof(kernel::AreaCounts)), kept);
  std::ranges::sort(records, std::greater{},
                    [](const kernel::AreaRecord& record) { return std::pair(record.area, record.order); });
  FoundBlobs result{count};
  std::ranges::transform(records.first(std::min<std::size_t>(kept, limits_.max_regions)),
                         std::back_inserter(result.kept), blob_of);
  return result;
}

}  // namespace gpufilters
